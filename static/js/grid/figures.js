/* The column of a figure that is not in the metric catalogue. */
import { numberCell } from './cells.js';

/** @import { Column } from './columns.js' */

/**
 * @param {string} key the rows' member
 * @param {string} label
 * @param {Partial<Column> & {format?: (value: number) => string}} [options]
 * @returns {Column}
 */
export function figureColumn(key, label, { format, ...rest } = {}) {
  return { key, label, numeric: true, width: 90, cell: (row) => numberCell(row[key], format), ...rest };
}
