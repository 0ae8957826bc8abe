/* Text, marks, axes and the legend. */
import { classes, svg } from '../dom.js';

/** @import { Box } from './frame.js' */
/** @import { Scale } from './scale.js' */

/** @typedef {{label: string, color: string, dashed?: boolean}} LegendEntry */

/**
 * @typedef {object} Axis
 * @property {string} [label] as in "Time"
 * @property {string} [unit] as in "s"
 * @property {(value: number) => string} [tick] writes a tick; a plain number unless given
 */

export const AXIS_HEIGHT = 38;
const LEGEND_LINE = 20;
const LONGEST_WHOLE_LABEL = 200;

/** @type {CanvasRenderingContext2D | null} */
let ruler = null;

/** @param {string} text */
export function textWidth(text) {
  if (!ruler) {
    ruler = /** @type {CanvasRenderingContext2D} */ (document.createElement('canvas').getContext('2d'));
    ruler.font = `12px ${getComputedStyle(document.body).fontFamily}`;
  }
  return ruler.measureText(text).width;
}

/** @param {string[]} texts */
export const widest = (texts) => Math.ceil(texts.reduce((most, text) => Math.max(most, textWidth(text)), 0));

/**
 * Cuts `text` to `room` pixels, or to nothing where too little would be left to read.
 * @param {string} text
 * @param {number} room
 */
export function fitText(text, room) {
  const whole = textWidth(text);
  if (whole <= room) return text;
  let length = Math.ceil((text.length * room) / whole);
  while (length > 2 && textWidth(`${text.slice(0, length)}…`) > room) length--;
  return length > 2 ? `${text.slice(0, length).replace(/\(?…?$/, '')}…` : '';
}

/**
 * The same for several labels. Those that would be cut to one text keep the part where they differ.
 * @param {string[]} texts
 * @param {number} room
 */
export function fitLabels(texts, room) {
  const cut = texts.map((text) => fitText(text, room));
  return texts.map((text, at) => {
    const alike = texts.filter((other, index) => other !== text && cut[index] === cut[at]);
    if (!alike.length) return cut[at];
    let shared = 0;
    while (shared < text.length && alike.every((other) => other[shared] === text[shared])) shared++;
    const ending = fitText(text.slice(Math.max(0, shared - 1)), room / 2);
    return fitText(text, room - textWidth(ending)) + ending;
  });
}

/**
 * An item's label for a saved chart: its title where the label is folded, unless no page would hold that.
 * @param {{label: string, title?: string}} item
 */
export const wholeLabel = ({ label, title }) =>
  label.includes('…') && title && title.length <= LONGEST_WHOLE_LABEL ? title : label;

/**
 * Text centred on `y`.
 * @param {string} text
 * @param {number} x
 * @param {number} y
 * @param {'start' | 'middle' | 'end'} [anchor]
 * @param {'quiet' | 'on-mark'} [tone]
 */
export const textAt = (text, x, y, anchor = 'start', tone = undefined) =>
  text ? svg('text', { x, y: y + 4, 'text-anchor': anchor, class: tone }, text) : null;

/**
 * @param {Box} box
 * @param {string} color
 */
export const block = (box, color, opacity = 1) =>
  svg('rect', { ...box, width: Math.max(box.width, 0), rx: 2, style: { fill: color, 'fill-opacity': opacity } });

/**
 * @param {[number, number]} from
 * @param {[number, number]} to
 * @param {'base' | 'marker'} [kind]
 */
export const rule = ([x1, y1], [x2, y2], kind) => svg('line', { x1, y1, x2, y2, class: classes('rule', kind) });

/** @param {Axis} axis */
const axisTitle = ({ label = '', unit }) => (unit ? `${label} (${unit})`.trim() : label);

/** @type {(axis: Axis, value: number) => string} */
export const tickText = (axis, value) =>
  axis.tick?.(value) ?? value.toLocaleString('en-US', { maximumSignificantDigits: 6 }).replace('-', '−');

/**
 * Grid lines over `plot` and, under it, ticks and a title, which take AXIS_HEIGHT.
 * @param {Scale} scale
 * @param {Box} plot
 * @param {Axis} axis
 */
export function bottomAxis(scale, plot, axis) {
  const bottom = plot.y + plot.height;
  let free = -Infinity;
  const ticks = scale.ticks.map((value) => {
    const x = scale.at(value);
    const text = tickText(axis, value);
    const half = textWidth(text) / 2;
    const centre = Math.max(half, Math.min(x, plot.x + plot.width + 12 - half));
    if (centre - half < free) return [];
    free = centre + half + 8;
    return [
      rule([x, plot.y], [x, bottom], value === 0 ? 'base' : undefined),
      textAt(text, centre, bottom + 11, 'middle', 'quiet'),
    ];
  });
  return svg('g', null, ticks, textAt(axisTitle(axis), plot.x + plot.width / 2, bottom + 29, 'middle', 'quiet'));
}

/**
 * Grid lines over `plot`, ticks to its left and a title above.
 * @param {Scale} scale
 * @param {Box} plot
 * @param {Axis} axis
 */
export function leftAxis(scale, plot, axis) {
  const ticks = scale.ticks.map((value, index) => {
    const y = scale.at(value);
    return [
      rule([plot.x, y], [plot.x + plot.width, y], index === 0 ? 'base' : undefined),
      textAt(tickText(axis, value), plot.x - 8, y, 'end', 'quiet'),
    ];
  });
  return svg('g', null, ticks, textAt(axisTitle(axis), 0, 7, 'start', 'quiet'));
}

/**
 * Lays the entries out in lines, starting at `top`.
 * @param {LegendEntry[]} entries
 * @param {number} width
 * @param {number} top
 */
export function legend(entries, width, top, whole = false) {
  let x = 0;
  let y = top + LEGEND_LINE / 2 + 6;
  const shapes = entries.map(({ label, color, dashed }) => {
    const text = whole ? label : fitText(label, Math.min(width - 20, 320));
    const room = 16 + textWidth(text);
    if (x > 0 && x + room > width) [x, y] = [0, y + LEGEND_LINE];
    const left = x;
    x += room + 16;
    const swatch = dashed
      ? svg('path', { d: `M${left} ${y}h12`, class: 'line dashed', style: { stroke: color } })
      : block({ x: left, y: y - 5, width: 10, height: 10 }, color);
    return [swatch, textAt(text, left + 16, y)];
  });
  return { shape: svg('g', null, shapes), height: entries.length ? y + LEGEND_LINE / 2 - top : 0 };
}
