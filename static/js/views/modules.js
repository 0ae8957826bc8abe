/* Time by executable and library, for one run or for several side by side. */
import { GRID_PARAMS } from '../grid/grid.js';
import { list } from '../url.js';
import { renderOneRun } from './modules/one-run.js';
import { renderSideBySide } from './modules/side-by-side.js';

export const params = { ...GRID_PARAMS, runs: list() };

/** @param {import('../view.js').RunPage<typeof params>} page without its run, if `runs` is given */
export function render(page) {
  return page.state.runs.length ? renderSideBySide(page, page.state.runs) : renderOneRun(page);
}
