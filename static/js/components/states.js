/* What stands in for content that is loading, absent or out of reach. Each says what to do next. */
import { ApiError, NOT_SAVED } from '../api.js';
import { h } from '../dom.js';
import { errorText } from '../format.js';
import { HOME, currentQuery, queryString, saved } from '../url.js';
import { button, linkButton } from './controls.js';
import { toolbar } from './layout.js';
import { lostRuns } from './lost-runs.js';

/** @import { Child } from '../dom.js' */

export function loadingState(text = 'Loading…') {
  return h('div', { class: 'state loading', role: 'status' }, text);
}

/**
 * @param {string} title
 * @param {Child} advice
 * @param {...Child} actions
 */
export function emptyState(title, advice, ...actions) {
  const buttons = actions.length > 0 && toolbar(...actions);
  return h('div', { class: 'state' }, h('h2', null, title), h('p', null, advice), buttons);
}

/** @type {Record<number, [string, string]>} */
const BY_STATUS = {
  0: ['Cannot reach loopscope', 'Check that the server, and any tunnel to it, is still running.'],
  401: ['This server needs a link with a token', 'Ask whoever runs it for a new link.'],
  404: ['Not found', 'It may have been deleted, or the link may be cut short.'],
  [NOT_SAVED]: ['This is not in the file', 'Whoever sent it can open this in loopscope.'],
};

/**
 * Asking again cures a fault of the server. A fault of the address is cured by dropping its settings.
 * @param {unknown} error
 */
function remedy(error) {
  if (saved) return button('Back', () => history.back());
  if (!(error instanceof ApiError) || ![400, 404].includes(error.status))
    return button('Try again', () => location.reload());
  const { view, run, runs, report, project, ...settings } = currentQuery();
  const plain = `./${queryString({ view, run, runs, report, project })}`;
  return error.status === 400 && Object.keys(settings).length > 0 && linkButton('Reset this view', plain);
}

/** @param {unknown} error */
export function errorState(error) {
  if (!(error instanceof ApiError)) console.error(error);
  const [title, advice] = (error instanceof ApiError && BY_STATUS[error.status]) || ['This cannot be shown', ''];
  const home = saved ? linkButton('First page', HOME + saved.start) : linkButton('All runs', HOME);
  const element = emptyState(title, `${errorText(error)} ${advice}`, remedy(error), home);
  element.role = 'alert';
  if (error instanceof ApiError && error.status === 404 && !saved) explainLostRuns(element);
  return element;
}

/**
 * Where the address names runs that were deleted, says so in place of the plain error.
 * @param {HTMLElement} element
 */
async function explainLostRuns(element) {
  element.ariaBusy = 'true';
  const lost = await lostRuns().catch(() => null);
  if (lost) element.replaceChildren(...emptyState(lost.title, lost.advice, ...lost.actions).childNodes);
  element.ariaBusy = 'false';
}
