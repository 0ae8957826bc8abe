/* What came of an import. */
import { ApiError, get } from '../../api.js';
import { compareHref } from '../../components/compare-link.js';
import { linkButton } from '../../components/controls.js';
import { answer, card, notice, spacer, strong, toolbar } from '../../components/layout.js';
import { h } from '../../dom.js';
import { count, errorText, plural } from '../../format.js';
import { href } from '../../url.js';

/** @import { List, RunSummary } from '../../types.js' */

/** @typedef {{path: string, message: string}} Failure */
/** @typedef {'new' | 'restored' | 'stored'} Status */
/** @typedef {{id: number, name: string, report: number, status: Status, ignored: string[]}} ImportedRun */
/** @typedef {{runs: ImportedRun[], warnings: string[], failures: Failure[]}} Reply */
/** @typedef {{reply?: Reply, message?: string, isCertain?: boolean}} Outcome a reply, or why there is none */

const LISTED_RUNS = 24;
const STATUS_NOTES = { new: '', restored: ' (from the trash)', stored: ' (here already)' };

/** @param {Failure[]} failures */
const failureNotices = (failures) =>
  failures.map(({ path, message }) => notice(message.includes(path) ? message : `${path}: ${message}`, 'error'));

/**
 * Where to go on to. Only the stored runs tell which are repeats, and which differ in threads.
 * @param {ImportedRun[]} runs
 * @param {number} most that can be compared
 */
async function nextSteps(runs, most) {
  const primary = /** @type {const} */ ({ kind: 'primary', icon: 'right' });
  if (runs.length === 1) return linkButton('Open the run', href('overview', { run: runs[0].id }), primary);
  if (runs.length > most) return linkButton('See the runs', './', primary);
  const reports = [...new Set(runs.map((run) => run.report))];
  /** @type {List<RunSummary>[]} */
  const lists = await Promise.all(reports.map((report) => get('/runs', { report, sort: 'id' }))).catch(() => []);
  const stored = lists.flatMap((list) => list.rows);
  if (stored.length < 2) return linkButton('See the runs', './', primary);
  const scales = reports.length === 1 && new Set(stored.map((run) => run.threads)).size > 1;
  return [
    scales && linkButton('Scaling', href('scaling', { report: reports[0] })),
    linkButton(`Compare the ${count(stored.length)} runs`, compareHref(stored), primary),
  ];
}

/**
 * A sentence for each thing that happened to some of the runs.
 * @param {Reply} reply
 * @returns {(string | HTMLElement)[]}
 */
function sentences({ runs, failures }) {
  /** @type {(status: Status, say: (what: HTMLElement, were: string) => (string | HTMLElement)[]) => any[]} */
  const about = (status, say) => {
    const some = runs.filter((run) => run.status === status);
    const what = strong(runs.length > 1 ? plural(some.length, 'run') : runs[0].name);
    return some.length ? say(what, some.length > 1 ? 'were' : 'was') : [];
  };
  return [
    ...about('new', (what) => ['Imported ', what, '. ']),
    ...about('restored', (what) => [what, ' came back from the trash. ']),
    ...about('stored', (what, were) => [what, ` ${were} here already: no second copy was made. `]),
    failures.length ? `${plural(failures.length, 'other report')} could not be read.` : '',
  ];
}

/** @param {ImportedRun[]} runs */
function ignoredLabels(runs) {
  const labels = [...new Set(runs.flatMap((run) => run.ignored))];
  if (!labels.length) return null;
  const listed = new Intl.ListFormat('en').format(labels);
  const was = labels.length > 1 ? 'were' : 'was';
  return notice(`The ${listed} that you gave ${was} not applied: a stored run keeps its labels. Edit them on the run's page.`, 'warning');
}

/**
 * @param {Reply} reply
 * @param {import('../../types.js').Session} session
 */
async function showReply(reply, session) {
  const { runs, warnings, failures } = reply;
  const next = await nextSteps(runs, session.limits.runs_per_comparison);
  const isMixed = runs.some((run) => run.status !== runs[0].status);
  const links = runs
    .slice(0, LISTED_RUNS)
    .map((run) => h('span', null, h('a', { href: href('overview', { run: run.id }) }, run.name), isMixed && STATUS_NOTES[run.status]));
  const more = runs.length > LISTED_RUNS && `and ${count(runs.length - LISTED_RUNS)} more`;
  return card(
    {},
    toolbar(answer(sentences(reply)), spacer(), next),
    runs.length > 1 && h('p', { class: 'imported-runs' }, links, more),
    failureNotices(failures),
    ignoredLabels(runs),
    warnings.map((warning) => notice(warning, 'warning')),
  );
}

/**
 * Only loopscope's own refusal is certain: where a proxy or the network gave up, the import may have gone on.
 * @param {unknown} error
 * @returns {Outcome}
 */
export function failureOf(error) {
  const isCertain = !(error instanceof ApiError) || Boolean(error.body?.error?.message) || error.status === 413;
  return { message: errorText(error), isCertain };
}

/** @param {Outcome} outcome */
export function headline({ reply, isCertain }) {
  if (reply) return h('span', null, sentences(reply)).textContent ?? '';
  return isCertain ? 'Nothing was imported' : 'The import may or may not have finished';
}

/**
 * @param {Outcome} outcome
 * @param {import('../../types.js').Session} session
 */
export async function showOutcome(outcome, session) {
  if (outcome.reply) return showReply(outcome.reply, session);
  const advice = outcome.isCertain ? '' : ' Look among the runs, or send it again: the same content is never stored twice.';
  return card({ title: headline(outcome) }, notice(outcome.message + advice, 'error'));
}
