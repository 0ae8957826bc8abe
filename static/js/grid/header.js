/* The grid's sticky header: group headings, then a button per column. */
import { classes, h } from '../dom.js';
import { sortKey } from './columns.js';

/** @import { Slot } from './columns.js' */

/**
 * The classes and width that a column's header and cells share.
 * @param {Slot} slot
 */
export function cellProps({ column, index, width, startsGroup }) {
  return {
    class: classes('grid-cell', !index && 'pinned', column.numeric && 'number', startsGroup && 'starts-group'),
    style: { width: `${width}px` },
    'aria-colindex': index + 1,
  };
}

const resizer = () => h('span', { class: 'grid-resizer', title: 'Drag to resize. Double-click to fit.' });

/** @param {Slot[]} slots */
function groupRow(slots) {
  /** @type {Slot[]} */
  const groups = [];
  for (const slot of slots) {
    if (slot.index < 2 || slot.startsGroup) groups.push({ ...slot });
    else groups[groups.length - 1].width += slot.width;
  }
  const cells = groups.map((slot) =>
    h('div', { ...cellProps(slot), title: slot.column.group }, h('span', { class: 'clip' }, slot.column.group)),
  );
  return h('div', { class: 'grid-row grid-groups', 'aria-hidden': true }, cells);
}

/**
 * @param {Slot} slot
 * @param {string} sort
 * @param {(sort: string) => void} onSort
 */
function heading(slot, sort, onSort) {
  const { label, unit, help, group, numeric } = slot.column;
  const key = sortKey(slot.column);
  const order = key && (sort === key ? 'ascending' : sort === `-${key}` && 'descending');
  const descendNext = order ? order === 'ascending' : numeric;
  const props = {
    type: 'button',
    tabindex: slot.index ? -1 : 0,
    'aria-label': group && `${group}: ${label}`,
    'aria-description': help,
    'aria-disabled': !key,
    onclick: () => key && onSort(descendNext ? `-${key}` : key),
  };
  const text = h('span', null, label, unit && h('span', { class: 'unit' }, ` (${unit})`));
  const title = help ? `${label}\n${help}` : label;
  return h(
    'div',
    { ...cellProps(slot), role: 'columnheader', 'aria-sort': order || null, title },
    h('button', props, text),
    !slot.index && resizer(),
  );
}

/**
 * The headings are one tab stop; the arrow keys move along them.
 * @param {KeyboardEvent & {target: HTMLElement}} event
 */
function moveAlong(event) {
  const cell = event.target.parentElement;
  const next = { ArrowLeft: cell?.previousElementSibling, ArrowRight: cell?.nextElementSibling }[event.key];
  if (!next || event.shiftKey) return;
  event.preventDefault();
  next.querySelector('button')?.focus();
}

/**
 * @param {Slot[]} slots
 * @param {string} sort
 * @param {(sort: string) => void} onSort
 */
export function headerRows(slots, sort, onSort) {
  const headings = slots.map((slot) => heading(slot, sort, onSort));
  return [
    slots.some((slot) => slot.column.group) && groupRow(slots),
    h('div', { class: 'grid-row grid-headings', role: 'row', 'aria-rowindex': 1, onkeydown: moveAlong }, headings),
  ];
}
