/* The comparison's parameters, and the changes to them that must keep one another valid. */
import { GRID_PARAMS } from '../../grid/grid.js';
import { choice, list, live, number, text } from '../../url.js';

/** @import { Page } from './types.js' */

export const PARAMS = {
  ...GRID_PARAMS,
  runs: list(),
  baseline: number(),
  focus: number(),
  by: choice(['function', 'loop', 'module', 'category']),
  pairing: choice(['source', 'exact']),
  basis: choice(['auto', 'share', 'longest']),
  margin: number(2),
  picture: choice(['auto', 'waterfall', 'bars', 'none']),
  /** The open row. */
  key: text(),
  /** The function's row from which the open loop was reached. */
  within: text(),
  q: live(text()),
  module: live(text()),
  only: live(choice(['', 'slower', 'faster', 'unpaired'])),
  function: live(text()),
  ticked: live(list()),
};

/** Keys name rows of one pairing, so they go when it changes. */
export const NO_ROWS = { key: '', within: '', selected: '', function: '', ticked: [] };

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
  const { runs, baseline, focus, by, within, pairing, basis, margin } = page.state;
  const ids = columnsOf(page).flat();
  const ifCompared = (/** @type {number} */ id) => (ids.includes(id) ? id : null);
  const chosen = { baseline: ifCompared(baseline), focus: ifCompared(focus) };
  return { runs, ...chosen, by: within ? 'loop' : by, pairing, basis, margin };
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
  const sortedBy = Number(sort.split(':')[1]);
  page.set({
    ...NO_ROWS,
    runs: columns.map((ids) => ids.join(':')),
    baseline: base ? baseline : 0,
    focus: [-1, base].includes(columnOf(focus)) ? 0 : focus,
    sort: sortedBy && columnOf(sortedBy) < 0 ? '' : sort,
  });
}

/**
 * The address of a row's page. Back from there, the row is selected.
 * @param {Page} page
 * @param {string | null} key null for what is not a row
 */
export const openHref = (page, key) => (key ? page.href({ key, selected: key, within: '' }) : undefined);
