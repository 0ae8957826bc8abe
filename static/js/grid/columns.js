/* What a column is, which columns show, and how wide they are. */

/** @import { Child } from '../dom.js' */

/**
 * @template [R=any]
 * @typedef {object} Column
 * @property {string} key its name in the URL and the picker; columns with one key show and hide together
 * @property {string} label
 * @property {number} width in pixels, at least
 * @property {(row: R, width: number) => Child} cell
 * @property {number} [widest] how far spare room may widen the first column
 * @property {string} [unit]
 * @property {string} [help] what the header's tooltip says
 * @property {string} [group] a heading over the adjacent columns that share it
 * @property {string} [groupId] tells apart adjacent groups with one heading
 * @property {string} [pickerLabel] where `label` is not enough without the group
 * @property {boolean} [numeric] right-aligned, and sorted from the largest first
 * @property {string | false} [sort] the server's key for it, if not `key`; false if it does not sort
 * @property {string[]} [csv] the server's keys for it in CSV, if not `key`
 * @property {boolean} [hidden] until it is picked
 */

/**
 * @typedef {object} Slot a shown column and its place
 * @property {Column} column
 * @property {number} index
 * @property {number} left
 * @property {number} width
 * @property {boolean} startsGroup
 */

const NARROWEST_NAME = 120;
const WIDEST_NAME = 620;
const MOST_STRETCH = 1.7;

/**
 * The first column always shows.
 * @param {Column[]} columns
 * @param {string[]} picked none for the default
 */
export function shownColumns(columns, picked) {
  return columns.filter((column, index) => !index || (picked.length ? picked.includes(column.key) : !column.hidden));
}

/** @param {Column} column */
export const sortKey = (column) => column.sort ?? column.key;

/** @param {Column | undefined} column */
const groupOf = (column) => column?.groupId ?? column?.group;

/**
 * Spare room goes to the first column, and then to the others.
 * @param {Column[]} columns
 * @param {number} available
 * @param {number} chosen the first column's width, or 0 to have it fitted
 * @returns {Slot[]}
 */
export function layOut(columns, available, chosen) {
  const [first, ...others] = columns;
  const needed = others.reduce((sum, column) => sum + column.width, 0);
  const fitted = Math.max(
    Math.min(first.width, available * 0.6),
    Math.min(first.widest ?? WIDEST_NAME, available - needed),
  );
  const firstWidth = chosen ? Math.max(NARROWEST_NAME, Math.min(chosen, available - NARROWEST_NAME)) : fitted;
  const stretch = Math.max(1, Math.min(MOST_STRETCH, (available - firstWidth) / needed));
  let right = 0;
  return columns.map((column, index) => {
    const width = Math.floor(index ? column.width * stretch : firstWidth);
    right += width;
    return { column, index, left: right - width, width, startsGroup: groupOf(column) !== groupOf(columns[index - 1]) };
  });
}
