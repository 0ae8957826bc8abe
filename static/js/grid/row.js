/* One row of a grid. */
import { icon } from '../components/icons.js';
import { classes, fill, h } from '../dom.js';
import { cellProps } from './header.js';

/** @import { Child } from '../dom.js' */
/** @import { Slot } from './columns.js' */
/** @import { GridSpec } from './grid.js' */

const INDENT = 16;
const MOST_INDENTED = 0.65; // of the column's width
const TWISTY_WIDTH = 20;

/** @type {WeakMap<Slot, HTMLElement>} */
const blankCells = new WeakMap();

/**
 * A screen holds a thousand cells, so each is cloned from a blank one, and most need no flex layout.
 * @param {Slot} slot
 * @param {...Child} children
 */
function cellElement(slot, ...children) {
  const blank = blankCells.get(slot) ?? h('div', { ...cellProps(slot), role: 'gridcell' });
  blankCells.set(slot, blank);
  const element = /** @type {HTMLElement} */ (blank.cloneNode());
  const [only] = children;
  if (
    children.length === 1 &&
    (typeof only === 'string' || (only instanceof HTMLElement && /^(missing|faint)$/.test(only.className)))
  ) {
    element.classList.add('plain');
    element.append(only);
  } else {
    fill(element, ...children);
  }
  return element;
}

/**
 * @param {GridSpec} spec
 * @param {any} row
 * @param {Slot} slot
 */
function cell(spec, row, slot) {
  if (slot.index || !spec.onToggle) return cellElement(slot, slot.column.cell(row, slot.width));
  const indent = Math.min((row.depth ?? 0) * INDENT, slot.width * MOST_INDENTED);
  const twisty = h(
    'span',
    { class: classes('twisty', row.children && 'toggles'), style: { 'margin-left': `${indent}px` } },
    Boolean(row.children) && icon(row.open ? 'down' : 'right'),
  );
  return cellElement(slot, twisty, slot.column.cell(row, slot.width - indent - TWISTY_WIDTH));
}

/**
 * @param {GridSpec} spec
 * @param {any} row undefined while its page is on the way
 * @param {number} index
 * @param {Slot[]} slots the first column and those in sight
 */
export function drawRow(spec, row, index, slots) {
  const shared = { role: 'row', 'aria-rowindex': index + 2, 'data-index': index };
  if (!row) return h('div', { ...shared, class: 'grid-row', 'aria-busy': true });
  const cells = slots.map((slot) => cell(spec, row, slot));
  if (slots[1]) cells[1].style.marginLeft = `${slots[1].left - slots[0].width}px`;
  const tree = spec.onToggle && {
    'aria-level': (row.depth ?? 0) + 1,
    'aria-expanded': row.children ? Boolean(row.open) : null,
  };
  return h('div', { ...shared, ...tree, class: classes('grid-row', spec.rowClass?.(row)) }, cells);
}

/**
 * Only the selected row's links and buttons are tab stops.
 * @param {HTMLElement} element
 * @param {boolean} selected
 */
export function markSelected(element, selected) {
  if (element.ariaSelected === String(selected)) return;
  element.ariaSelected = String(selected);
  for (const control of element.querySelectorAll('a, button, input'))
    control.setAttribute('tabindex', selected ? '0' : '-1');
}
