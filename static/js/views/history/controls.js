/* Which runs, and which function, a history shows. */
import { get } from '../../api.js';
import { button, labelled, linkButton, searchBox, segmented, select } from '../../components/controls.js';
import { spacer, toolbar } from '../../components/layout.js';
import { h } from '../../dom.js';
import { count, known } from '../../format.js';
import { csvLink } from '../../grid/tools.js';
import { basisControl } from '../../insight/basis.js';
import { measureOf } from '../../measures.js';
import { shortName } from '../../names.js';
import { href } from '../../url.js';

/** @import { Grid } from '../../grid/grid.js' */
/** @import { List } from '../../types.js' */
/** @import { Entry, History, HistoryPage } from '../history.js' */

/** How many runs the chart may show at once; the first is the default. */
export const WINDOWS = ['100', '1000', '10000'];

const OFFERED_FUNCTIONS = 25;

/**
 * The whole run, the function that is followed, and the hottest of the latest run shown.
 * @param {HistoryPage} page
 * @param {History} history
 */
async function functionChoice(page, { rows, function: followed, unit }) {
  const latest = rows.find((entry) => known(entry[measureOf({ unit }).value])) ?? rows[0];
  const { project, function: chosen } = page.state;
  /** @type {List} */
  const { rows: functions } = await get(`/runs/${latest.id}/functions`, { limit: OFFERED_FUNCTIONS }, page.signal);
  const hottest = functions.map((row) => ({ value: `${latest.id}:${row.key}`, label: shortName(row.name) }));
  const isOffered = !followed || hottest.some(({ value }) => value === chosen);
  const options = [
    { value: '', label: 'The whole run' },
    ...(isOffered ? [] : [{ value: chosen, label: shortName(followed.name) }]),
    ...hottest,
  ];
  return [
    h(
      'span',
      { class: 'function-choice' },
      select('Function', options, chosen, (value) => page.set({ function: value })),
    ),
    linkButton('Other functions…', href('search', { project }), { kind: 'quiet' }),
    followed && unit === 's' && basisControl(followed.basis, (value) => page.set({ basis: value })),
  ];
}

/**
 * @param {HistoryPage} page
 * @param {History} history
 * @param {Grid<Entry> | null} grid null if no run matches
 */
export async function controls(page, history, grid) {
  const { project, branch, q } = page.state;
  const branches = [
    { value: '', label: 'All branches' },
    ...history.branches.map((value) => ({ value, label: value })),
  ];
  const units = [...new Set([...history.units, history.unit])].map((value) => ({ value, label: measureOf({ unit: value }).label }));
  return toolbar(
    h('h1', null, h('a', { href: href('runs', { project }) }, project), ' / History'),
    spacer(),
    grid && (await functionChoice(page, history)),
    units.length > 1 && select('Unit', units, history.unit, (value) => page.set({ unit: value, function: '' })),
    branches.length > 1 && select('Branch', branches, branch, (value) => page.set({ branch: value, back: 0 })),
    searchBox('Filter runs', q, (value) => page.set({ q: value, back: 0 }, { replace: true })),
    grid && csvLink(grid),
  );
}

/**
 * Moves and widens the chart's window on a long history.
 * @param {HistoryPage} page
 * @param {number} total
 */
export function windowControls(page, total) {
  const { show, back } = page.state;
  const size = Number(show);
  const sizes = WINDOWS.filter((value, index) => value === show || total > Number(WINDOWS[index - 1] ?? 0));
  if (sizes.length < 2) return undefined;
  const options = sizes.map((value) => ({ value, label: Number(value) < total ? count(Number(value)) : 'All' }));
  return toolbar(
    labelled(
      'Runs',
      segmented('Runs shown', options, show, (value) => page.set({ show: value, back: 0 })),
    ),
    button('Older', () => page.set({ back: back + size }), { icon: 'left', disabled: back + size >= total }),
    button('Newer', () => page.set({ back: Math.max(0, back - size) }), { icon: 'right', disabled: !back }),
  );
}
