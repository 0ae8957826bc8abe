/* Cells and columns that several grids share. */
import { widest } from '../charts/parts.js';
import { h } from '../dom.js';
import { MISSING, count, fixed, known, withUnit } from '../format.js';
import { shortName } from '../names.js';

/** @import { Child } from '../dom.js' */
/** @import { Figure } from '../format.js' */
/** @import { Metric } from '../types.js' */
/** @import { Column } from './columns.js' */

const CHARACTER_WIDTH = 7;
const CELL_PADDING = 20;
const WHOLE_FROM = 10000; // decimals of larger figures would not fit
const HEADING_CHARACTER_WIDTH = 6.4;
const HEADING_PADDING = 16;
const CELL_FONT_SCALE = 13 / 12; // text is measured in the charts' font

export const missingCell = () => h('span', { class: 'missing', title: 'Not in the report' }, MISSING);

/** @param {string | null | undefined} text */
export const textCell = (text, title = text) => text && h('span', { class: 'clip muted', title }, text);

/**
 * The width of a column that shows `texts` whole, kept within bounds.
 * @param {(string | null)[]} texts
 * @param {number} least
 * @param {number} most
 */
export function fittedWidth(texts, least, most) {
  const needed = widest([...new Set(texts)].map((text) => text ?? '')) * CELL_FONT_SCALE + CELL_PADDING + 2;
  return Math.ceil(Math.max(least, Math.min(most, needed)));
}

/**
 * @param {Figure} value
 * @param {(value: number) => string} [format]
 */
export const numberCell = (value, format = fixed) => (known(value) ? format(value) : missingCell());

/**
 * A figure with a bar behind it.
 * @param {Child} text
 * @param {Figure} share of the cell's width, from 0 to 1
 * @param {string} [color]
 */
export function barCell(text, share, color = 'var(--bar)') {
  if (!known(share)) return text;
  const style = { '--share': Math.max(0, Math.min(1, share)), '--fill': color };
  return h('span', { class: 'bar-cell', style }, text);
}

/**
 * `text` with the first occurrence of each word of `search` marked.
 * @param {string} text
 * @param {string} [search]
 */
export function marked(text, search) {
  const words = new Set(search?.match(/[^\s,…]+/g));
  const found = [...words]
    .map((word) => new RegExp(word.replace(/[$()*+./?[\\\]^{|}]/g, '\\$&'), 'iu').exec(text))
    .filter((match) => match !== null)
    .sort((a, b) => a.index - b.index);
  if (!found.length) return text;
  let end = 0;
  const parts = found.flatMap(({ index, 0: word }) => {
    if (index < end) return [];
    const before = text.slice(end, index);
    end = index + word.length;
    return [before, h('mark', null, word)];
  });
  return [...parts, text.slice(end)];
}

/**
 * A function's name, folded to fit `width` pixels.
 * @param {string | null} name
 * @param {number} width
 * @param {{href?: string | null, search?: string}} [options]
 */
export function nameCell(name, width, { href, search } = {}) {
  const short = shortName(name, Math.floor((width - CELL_PADDING) / CHARACTER_WIDTH));
  return h(href ? 'a' : 'span', { class: 'clip', href, title: name }, marked(short, search));
}

/**
 * A metric's figures have the same decimals all the way down, and their unit in the header.
 * @param {Metric} metric
 * @returns {(value: number) => string}
 */
export function metricFormat({ key, unit }) {
  if (key === 'threads' || key === 'samples' || key === 'paths' || key.endsWith('amount')) return count;
  if (unit === 'B') return (value) => (value < 0 ? '−' : '') + withUnit(Math.abs(value), unit);
  if (key.startsWith('stride_')) return (value) => fixed(value, Number.isInteger(value) ? 0 : 1);
  const digits = unit === '%' && !key.includes('coverage') ? 0 : 2;
  return (value) => fixed(value, Math.abs(value) < WHOLE_FROM ? digits : 0);
}

/**
 * The width that a heading needs on two lines.
 * @param {string} heading
 */
function headingWidth(heading) {
  const breaks = [...heading.matchAll(/ |$/g)].map(({ index }) => Math.max(index, heading.length - index - 1));
  return Math.ceil(Math.min(...breaks) * HEADING_CHARACTER_WIDTH) + HEADING_PADDING;
}

/**
 * The column of a metric of the catalogue, for rows that hold it under its key. Zeros and speedups of 1 are
 * faint, so that the figures that matter stand out.
 * @param {Metric} metric
 * @param {number} [fullBar] the coverage that fills a bar
 * @returns {Column}
 */
export function metricColumn(metric, fullBar = 100) {
  const { key, label, help } = metric;
  const unit = { x: '×', 'GFLOP/s': '', B: '' }[metric.unit] ?? metric.unit;
  const format = metricFormat(metric);
  const hasBar = metric.unit === '%' && metric.adds_up;
  const nothing = metric.unit === 'x' ? format(1) : metric.unit === '%' && !key.includes('coverage') ? null : format(0);
  /** @param {Figure} value */
  const cell = (value) => {
    const text = numberCell(value, format);
    if (text === nothing) return h('span', { class: 'faint' }, text);
    return hasBar && known(value) ? barCell(text, value / fullBar) : text;
  };
  const width = Math.max(
    hasBar ? 108 : key.endsWith('amount') ? 124 : key.startsWith('stride_') ? 56 : 74,
    headingWidth(unit ? `${label} (${unit})` : label),
  );
  return { key, label, unit, help, numeric: true, width, cell: (row) => cell(row[key]) };
}

/**
 * The column of a figure that is not in the metric catalogue.
 * @param {string} key the rows' member
 * @param {string} label
 * @param {Partial<Column> & {format?: (value: number) => string}} [options]
 * @returns {Column}
 */
export function figureColumn(key, label, { format, ...rest } = {}) {
  return { key, label, numeric: true, width: 90, cell: (row) => numberCell(row[key], format), ...rest };
}

/**
 * "file.c:12-14". Where it does not fit, the name is cut and the lines stay.
 * @param {string} place
 * @param {string | null | undefined} title
 */
export function placeCell(place, title) {
  const [, file, lines] = /^(.*?)(:[\d-]+)?$/s.exec(place) ?? [];
  return place && h('span', { class: 'place muted', title }, h('span', { class: 'clip' }, file), lines);
}
