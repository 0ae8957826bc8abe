/* The scrolling part of a grid. Only the rows and columns in sight exist in the document. */
import { fill, h } from '../dom.js';

/** @import { Slot } from './columns.js' */

/** @typedef {{left: number, top: number}} ScrollPosition */

const ROW_HEIGHT = 26; // as in grid.css
const SPARE_ROWS = 3;
const COLUMN_STEP = 300; // the drawn columns change once in this many pixels
const TALLEST = 15e6; // browsers cap an element's height, so beyond this the scroll bar is scaled

export class Viewport {
  head = h('div', { class: 'grid-head', role: 'rowgroup' });
  #window = h('div', { class: 'grid-window', role: 'rowgroup' });
  #body = h('div', { class: 'grid-body' }, this.#window);
  element = h('div', { class: 'grid-scroller', tabindex: 0 }, this.head, this.#body);
  /** The drawn rows, by index. @type {Map<number, HTMLElement>} */
  rows = new Map();
  /** @type {Slot[]} */
  #slots = [];
  #total = 0;
  #columnStep = 0;
  #drawRow;
  /** Where the next `reset` scrolls to. @type {ScrollPosition | undefined} */
  start;

  /** @param {(index: number, slots: Slot[]) => HTMLElement} drawRow marks a row that has not come `aria-busy` */
  constructor(drawRow) {
    this.#drawRow = drawRow;
  }

  get #height() {
    return this.element.isConnected ? this.element.clientHeight - this.head.offsetHeight : innerHeight;
  }

  get #scale() {
    const full = this.#total * ROW_HEIGHT;
    return full > TALLEST ? (full - this.#height) / (TALLEST - this.#height) : 1;
  }

  get rowsInSight() {
    return Math.max(1, Math.floor(this.#height / ROW_HEIGHT));
  }

  /** The indexes of the first row to draw and of the one after the last, whatever the total. */
  rangeAt(scrollTop = this.element.scrollTop) {
    const top = Math.floor((scrollTop * this.#scale) / ROW_HEIGHT);
    return [Math.max(0, top - SPARE_ROWS), top + this.rowsInSight + SPARE_ROWS];
  }

  /**
   * Forgets the drawn rows.
   * @param {Slot[]} slots
   * @param {number} total
   */
  reset(slots, total) {
    this.#slots = slots;
    this.#total = total;
    const width = slots.reduce((sum, slot) => sum + slot.width, 0);
    this.element.style.setProperty('--grid-width', `${width}px`);
    this.element.style.scrollPaddingLeft = `${slots[0].width}px`;
    this.#body.style.height = `${Math.min(TALLEST, total * ROW_HEIGHT)}px`;
    if (this.start) this.element.scrollTo(this.start);
    this.start = undefined;
    this.#clear();
  }

  #clear() {
    this.rows.clear();
    fill(this.#window);
  }

  /** Draws what has come into sight, and again what was waiting for its page. */
  draw() {
    const { scrollTop, scrollLeft, clientWidth } = this.element;
    const [first, wanted] = this.rangeAt();
    const end = Math.min(wanted, this.#total);
    const top = scrollTop - scrollTop * this.#scale + first * ROW_HEIGHT;
    const step = Math.floor(scrollLeft / COLUMN_STEP);
    if (step !== this.#columnStep) this.#clear();
    this.#columnStep = step;
    const [left, right] = [step * COLUMN_STEP, (step + 1) * COLUMN_STEP + clientWidth];
    const slots = this.#slots.filter((slot) => !slot.index || (slot.left + slot.width > left && slot.left < right));

    for (const [index, row] of this.rows) {
      if (index >= first && index < end && !row.ariaBusy) continue;
      row.remove();
      this.rows.delete(index);
    }
    for (let index = end - 1; index >= first; index--) {
      if (this.rows.has(index)) continue;
      const row = this.#drawRow(index, slots);
      this.#window.insertBefore(row, this.rows.get(index + 1) ?? null);
      this.rows.set(index, row);
    }
    this.#window.style.top = `${top}px`;
    this.element.classList.toggle('shifted', scrollLeft > 0);
  }

  /**
   * Scrolls a row into sight: by as little as will do, or to the middle.
   * @param {number} index
   */
  reveal(index, middle = false) {
    const [height, scale] = [this.#height, this.#scale];
    const offset = index * ROW_HEIGHT - this.element.scrollTop * scale;
    if (offset >= 0 && offset + ROW_HEIGHT <= height) return;
    const wanted = middle ? height / 2 : offset < 0 ? 0 : height - ROW_HEIGHT;
    this.element.scrollTop = (index * ROW_HEIGHT - wanted) / scale;
  }
}
