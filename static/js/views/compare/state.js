/* The comparison's parameters, and the changes to them that must keep one another valid. */
import { GRID_PARAMS } from '../../grid/grid.js';
import { choice, list, live, number, text } from '../../url.js';

/** @import { Page } from './types.js' */

export const TABLE = 'table';

export const PARAMS = {
  ...GRID_PARAMS,
  runs: list(),
  baseline: number(),
  focus: number(),
  by: choice(['function', 'loop', 'module', 'category']),
  pairing: choice(['source', 'exact']),
  functions: choice(['auto', 'symbol']),
  time: choice(['own', 'total']),
  basis: choice(['auto', 'share', 'longest']),
  margin: number(2),
  picture: choice(['auto', 'waterfall', 'bars', 'calls', 'none']),
  /** The root of the flame graph. */
  zoom: live(text()),
  /** The open row. */
  key: text(),
  /** The function's row from which the open loop was reached, or TABLE. */
  within: text(),
  q: live(text()),
  module: live(text()),
  only: live(choice(['', 'slower', 'faster', 'unpaired'])),
  function: live(text()),
  ticked: live(list()),
  /** The functions and loops that show their inner loops. */
  open: live(text('none')),
};

/** Keys name rows of one pairing, so they go when it changes. */
export const NO_ROWS = { key: '', within: '', selected: '', function: '', ticked: [], open: 'none' };

/**
 * The ids of each column's runs.
 * @param {Page} page
 */
export const columnsOf = (page) =>
  page.state.runs.map((column) => column.split(':').map(Number).filter(Boolean)).filter((ids) => ids.length);

/**
 * What every request about this comparison sends.
 * @param {Page} page
 */
export function comparisonQuery(page) {
  const { runs, baseline, focus, by, within, pairing, functions, basis, margin } = page.state;
  const ids = columnsOf(page).flat();
  const ifCompared = (/** @type {number} */ id) => (ids.includes(id) ? id : null);
  const chosen = { baseline: ifCompared(baseline), focus: ifCompared(focus) };
  const time = by === 'function' && !within && functions === 'auto' ? page.state.time : 'own';
  return { runs, ...chosen, by: within ? 'loop' : by, pairing, functions, time, basis, margin };
}

/**
 * The order, which may be by one run's figures, among other columns. A baseline has no change to sort by, so
 * that passes to the other of two runs.
 * @param {string} sort
 * @param {number[][]} columns
 * @param {number} base
 */
function sortAmong(sort, columns, base) {
  const [figure, id] = sort.split(':');
  const at = columns.findIndex((ids) => ids.includes(Number(id)));
  if (!id || at < 0) return id ? '' : sort;
  if (at !== base || !['change', 'ratio', 'delta_s'].includes(figure.replace('-', ''))) return `${figure}:${columns[at][0]}`;
  return columns.length === 2 ? `${figure}:${columns[1 - base][0]}` : '';
}

/**
 * Shows other columns. The baseline stays the same run while that is among them.
 * @param {Page} page
 * @param {number[][]} columns
 */
export function setColumns(page, columns, baseline = page.state.baseline || columnsOf(page)[0]?.[0]) {
  const { focus, sort } = page.state;
  const columnOf = (/** @type {number} */ id) => columns.findIndex((ids) => ids.includes(id));
  const base = Math.max(0, columnOf(baseline));
  page.set({
    ...NO_ROWS,
    open: page.state.open,
    zoom: '',
    time: columns.flat().every((id) => columnsOf(page).flat().includes(id)) ? page.state.time : 'own',
    runs: columns.map((ids) => ids.join(':')),
    baseline: base ? baseline : 0,
    focus: [-1, base].includes(columnOf(focus)) ? 0 : focus,
    sort: sortAmong(sort, columns, base),
  });
}

/**
 * The address of a row's page. Back from there, the row is selected.
 * @param {Page} page
 * @param {string | null} key null for what is not a row
 */
export const openHref = (page, key) => (key ? page.href({ key, selected: key, within: '' }) : undefined);

/**
 * The same for a line of the table, which may be a loop under its function.
 * @param {Page} page
 * @param {import('./types.js').ComparedRow} row
 */
export const lineHref = (page, { key, loop }) =>
  loop ? page.href({ key: loop, selected: key, within: TABLE }) : page.href({ key, selected: key, within: '' });
