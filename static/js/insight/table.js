import { h } from '../dom.js';

/** @import { Child } from '../dom.js' */

/**
 * A short table whose last columns, from `firstFigure` on, hold figures.
 * @param {string[]} titles
 * @param {Child[][]} rows
 */
export function figureTable(titles, rows, firstFigure = 1) {
  /** @type {(tag: 'th' | 'td', cells: Child[]) => HTMLElement} */
  const line = (tag, cells) =>
    h(
      'tr',
      null,
      cells.map((cell, index) => h(tag, { class: index >= firstFigure ? 'number' : null }, cell)),
    );
  const body = h(
    'tbody',
    null,
    rows.map((cells) => line('td', cells)),
  );
  return h('table', { class: 'table' }, h('thead', null, line('th', titles)), body);
}

/**
 * A figure with a bar behind it.
 * @param {string} text
 * @param {number | null} share from 0 to 100
 */
export const barCell = (text, share) =>
  h('span', { class: 'bar-behind', style: { '--share': `${share ?? 0}%` } }, text);
