/* What the keyboard and the mouse do in a grid. */
import { navigate } from '../url.js';
import { rowsAbove } from './tree.js';

/** @import { Grid } from './grid.js' */

const SIDEWAYS_STEP = 160;

/** @param {Grid<any>} grid */
function open({ spec, selectedRow }) {
  const address = selectedRow && spec.rowHref?.(selectedRow);
  if (address) navigate(address);
}

/** @param {Grid<any>} grid */
function toggle({ spec, selectedRow }) {
  if (selectedRow?.children) spec.onToggle?.(selectedRow);
}

/** @param {Grid<any>} grid */
function right(grid) {
  if (grid.selectedRow?.children && !grid.selectedRow.open) toggle(grid);
  else grid.viewport.element.scrollLeft += SIDEWAYS_STEP;
}

/** @param {Grid<any>} grid */
async function left(grid) {
  const { selectedRow: row, pages, viewport } = grid;
  if (viewport.element.scrollLeft > 0) viewport.element.scrollLeft -= SIDEWAYS_STEP;
  else if (row?.children && row.open) toggle(grid);
  else if (row?.depth) await grid.moveTo((await rowsAbove(pages, grid.cursor).next()).value ?? 0);
}

/** @type {Record<string, (grid: Grid<any>) => unknown>} */
const KEYS = {
  ArrowDown: (grid) => grid.moveTo(grid.cursor + 1),
  ArrowUp: (grid) => grid.moveTo(grid.cursor - 1),
  PageDown: (grid) => grid.moveTo(grid.cursor + grid.viewport.rowsInSight),
  PageUp: (grid) => grid.moveTo(grid.cursor - grid.viewport.rowsInSight),
  Home: (grid) => grid.moveTo(0),
  End: (grid) => grid.moveTo(Infinity),
  ArrowRight: right,
  ArrowLeft: left,
  Enter: (grid) => (grid.spec.rowHref ? open(grid) : toggle(grid)),
  ' ': (grid) => (grid.spec.onTick && grid.selectedRow ? grid.spec.onTick(grid.selectedRow) : toggle(grid)),
};

/**
 * @param {Grid<any>} grid
 * @param {KeyboardEvent} event
 */
function enterFromSearch(grid, event) {
  if (event.key !== 'ArrowDown' || !(event.target instanceof Element && event.target.matches('main .search input')))
    return;
  event.preventDefault();
  grid.viewport.element.focus();
  grid.moveTo(0);
}

/** @param {Grid<any>} grid */
export function listen(grid) {
  const { element } = grid.viewport;
  element.addEventListener('keydown', (event) => {
    if (event.target !== element || event.altKey || event.metaKey || !Object.hasOwn(KEYS, event.key)) return;
    event.preventDefault();
    if (!/Up|Down/.test(event.key)) grid.saveSelection();
    KEYS[event.key](grid);
  });
  element.addEventListener('click', ({ target, detail }) => {
    const row = target instanceof Element && target.closest('.grid-window [role="row"]:not([aria-busy])');
    if (!row) return;
    grid.select(Number(row.getAttribute('data-index')));
    grid.saveSelection();
    if (target.closest('.toggles')) toggle(grid);
    else if (detail === 2 && !target.closest('a, button, input, label')) KEYS.Enter(grid);
  });
  element.addEventListener('focusout', () => grid.saveSelection());
  addEventListener('keydown', (event) => enterFromSearch(grid, event), { signal: grid.page.signal });
}
