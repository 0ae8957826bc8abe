/* Horizontal bars: plain, stacked and as a waterfall. All are rows of spans on one axis. */
import { OTHER_COLOR, seriesColor } from '../colors.js';
import { known, signed, withUnit } from '../format.js';
import { boxTargets, chart } from './frame.js';
import { AXIS_HEIGHT, block, bottomAxis, fitLabels, fitText, rule, textAt, textWidth, wholeLabel, widest } from './parts.js';
import { extent, linearScale, project } from './scale.js';

/** @import { Box, Drawing, Target } from './frame.js' */
/** @import { Axis, LegendEntry } from './parts.js' */
/** @import { Scale } from './scale.js' */

/**
 * @typedef {object} Item
 * @property {string} label
 * @property {string} [title] for the tooltip, where the label is shortened
 * @property {[string, string][]} [values] more lines for the tooltip
 * @property {string} [href]
 */

/** @typedef {Item & {value: number | null, color?: string}} Bar */

/**
 * @typedef {object} Options
 * @property {string} label says what is shown, and names the saved file
 * @property {Axis} axis
 * @property {(value: number) => string} [format] writes a value; with the axis's unit unless given
 * @property {LegendEntry[]} [legend]
 */

/** @typedef {{from: number, to: number, color: string, text?: string, tip?: Omit<Target, 'box'>}} Span */
/** @typedef {{label: string, spans: Span[], note: string, tip: Omit<Target, 'box'>, joinAt?: number}} BarRow */

const ROW_HEIGHT = 24;
const BAR_HEIGHT = 16;
const GAP = 8;
const LEAST_CUT_TEXT = 40;
const SLIVERS = 0.15;

/** @type {(options: Options) => (value: number | null) => string} */
const formatOf = (options) => (value) =>
  options.format && known(value) ? options.format(value) : withUnit(value, options.axis.unit ?? '');

/** @type {(item: Item, name: string | undefined, value: string) => Omit<Target, 'box'>} */
const tipOf = (item, name, value) => ({
  title: item.title ?? item.label,
  values: [[name ?? 'Value', value], ...(item.values ?? [])],
  href: item.href,
});

/**
 * @param {Span[]} spans
 * @param {(value: number) => number} at
 * @param {number} y
 * @param {number} height
 * @param {Target[]} targets gets those of the spans
 */
function drawSpans(spans, at, y, height, targets, whole = false) {
  return spans.flatMap(({ from, to, color, text = '', tip }) => {
    const width = Math.abs(at(to) - at(from));
    const box = { x: Math.min(at(from), at(to)), y, width: Math.max(width - 1, from === to ? 0 : 1), height };
    if (tip) targets.push({ ...tip, box });
    const room = width - 2 * GAP;
    const shown = textWidth(text) <= room || (!whole && room >= LEAST_CUT_TEXT) ? fitText(text, room) : '';
    return [block(box, color), textAt(shown, box.x + GAP, y + height / 2, 'start', 'on-mark')];
  });
}

/**
 * @param {BarRow[]} rows
 * @param {Axis} axis
 * @param {number} width
 * @param {boolean} whole
 * @param {number} [most] where the axis ends at least
 * @param {number} [least] where it starts, at the latest; bars from zero are cut there
 * @returns {Drawing}
 */
function drawRows(rows, axis, width, whole, most = 0, least = 0) {
  const labelRoom = Math.min(widest(rows.map((row) => row.label)), width * 0.4);
  const noteRoom = Math.max(widest(rows.map((row) => row.note)) + 2 * GAP, 14);
  const x = labelRoom + GAP;
  /** @type {Box} */
  const plot = { x, y: 0, width: Math.max(width - x - noteRoom, 40), height: rows.length * ROW_HEIGHT };
  const ends = rows.flatMap((row) => row.spans.flatMap((span) => [span.from, span.to]));
  /** @type {[number, number]} */
  const domain = least ? [least, extent(ends)[1]] : extent([0, most, ...ends]);
  /** @type {Scale} */
  const scale = linearScale(domain, [plot.x, plot.x + plot.width]);
  const at = (/** @type {number} */ value) => Math.max(plot.x, scale.at(value));
  /** @type {Target[]} */
  const targets = [];
  const labels = fitLabels(rows.map((row) => row.label), labelRoom);
  const shapes = rows.flatMap((row, index) => {
    const y = index * ROW_HEIGHT;
    const middle = y + ROW_HEIGHT / 2;
    const [, end] = extent([row.spans.length ? null : 0, ...row.spans.flatMap((span) => [span.from, span.to])]);
    const join = known(row.joinAt) && scale.at(row.joinAt);
    targets.push({ ...row.tip, box: { x: 0, y, width, height: ROW_HEIGHT } });
    const label = whole ? wholeLabel({ label: row.label, title: row.tip.title }) : labels[index];
    return [
      textAt(label, labelRoom, middle, 'end'),
      join !== false && rule([join, middle - ROW_HEIGHT], [join, middle], 'base'),
      ...drawSpans(row.spans, at, middle - BAR_HEIGHT / 2, BAR_HEIGHT, targets),
      textAt(row.note, scale.at(end) + GAP - 2, middle, 'start', 'quiet'),
    ];
  });
  return {
    height: plot.height + AXIS_HEIGHT,
    shapes: [bottomAxis(scale, plot, axis), shapes],
    targets: boxTargets(targets),
  };
}

/**
 * A bar per item, from zero; values may be negative or null.
 * @param {Options & {bars: Bar[]}} options
 */
export function barChart(options) {
  const format = formatOf(options);
  const rows = options.bars.map((bar) => ({
    label: bar.label,
    spans: known(bar.value) ? [{ from: 0, to: bar.value, color: bar.color ?? seriesColor(0) }] : [],
    note: format(bar.value),
    tip: tipOf(bar, options.axis.label, format(bar.value)),
  }));
  return chart(options, (width, whole) => drawRows(rows, options.axis, width, whole));
}

/**
 * @param {Bar[]} parts
 * @param {(part: Bar, index: number) => Omit<Span, 'from' | 'to'>} describe
 * @returns {Span[]}
 */
function stack(parts, describe) {
  let total = 0;
  return parts.flatMap((part, index) =>
    known(part.value) && part.value > 0 ? [{ from: total, to: (total += part.value), ...describe(part, index) }] : [],
  );
}

/**
 * A bar per item, made of parts. Parts with one label share a colour and a legend entry.
 * @param {Options & {bars: (Item & {parts: Bar[]})[], most?: number}} options
 */
export function stackedBarChart(options) {
  const format = formatOf(options);
  /** @type {Map<string, string>} */
  const colors = new Map();
  const rows = options.bars.map((bar) => {
    const spans = stack(bar.parts, (part) => {
      if (!colors.has(part.label)) colors.set(part.label, part.color ?? seriesColor(colors.size));
      const whole = { ...part, title: `${part.title ?? part.label} in ${bar.label}`, href: part.href ?? bar.href };
      const color = part.color ?? colors.get(part.label) ?? OTHER_COLOR;
      return { color, tip: tipOf(whole, options.axis.label, format(part.value)) };
    });
    const note = format(spans.at(-1)?.to ?? null);
    return { label: bar.label, spans, note, tip: tipOf(bar, options.axis.label, note) };
  });
  const legend = options.legend ?? [...colors].map(([label, color]) => ({ label, color }));
  return chart({ ...options, legend }, (width, whole) => drawRows(rows, options.axis, width, whole, options.most));
}

/**
 * One bar as wide as its container, divided into shares. The legend gives the values.
 * @param {Options & {parts: Bar[]}} options
 */
export function shareBar(options) {
  const format = formatOf(options);
  /** @type {LegendEntry[]} */
  const legend = [];
  /** @type {LegendEntry[]} */
  const savedLegend = [];
  const spans = stack(options.parts, (part, index) => {
    const color = part.color ?? seriesColor(index);
    legend.push({ label: `${part.label} ${format(part.value)}`, color });
    savedLegend.push({ label: `${wholeLabel(part)} ${format(part.value)}`, color });
    return { color, text: part.label, tip: tipOf(part, options.axis.label, format(part.value)) };
  });
  return chart({ legend, savedLegend, ...options }, (width, whole) => {
    /** @type {Target[]} */
    const targets = [];
    const at = project([0, spans.at(-1)?.to ?? 1], [0, width]);
    const shapes = drawSpans(spans, at, 0, ROW_HEIGHT, targets, whole);
    return { height: ROW_HEIGHT, shapes, targets: boxTargets(targets) };
  });
}

/**
 * How one total becomes another: each step starts where the last ended. A rise is drawn as slower.
 * @param {Options & {start: Bar, steps: Bar[], end: Bar}} options
 */
export function waterfallChart(options) {
  const format = formatOf(options);
  /** @type {(bar: Bar, span: Span, note: string, joinAt?: number) => BarRow} */
  const rowOf = (bar, span, note, joinAt) => ({
    label: bar.label,
    spans: [span],
    note,
    joinAt,
    tip: tipOf(bar, span.from ? 'Change' : options.axis.label, note),
  });
  /** @type {(bar: Bar, joinAt?: number) => BarRow} */
  const total = (bar, joinAt) =>
    rowOf(bar, { from: 0, to: bar.value ?? 0, color: bar.color ?? 'var(--neutral)' }, format(bar.value), joinAt);
  let level = options.start.value ?? 0;
  const steps = options.steps.map((step) => {
    const from = level;
    level += step.value ?? 0;
    const color = step.color ?? (level > from ? 'var(--slower)' : 'var(--faster)');
    return rowOf(step, { from, to: level, color }, signed(step.value, format), from);
  });
  const rows = [total(options.start), ...steps, total(options.end, level)];
  // Steps that are small beside the totals would be slivers on an axis from zero.
  const [low, high] = extent(rows.map((row) => row.spans[0].to));
  const least = high > low && high - low < high * SLIVERS ? low - (high - low) : 0;
  const axis = least ? { ...options.axis, label: `Axis cut, not from zero. ${options.axis.label}` } : options.axis;
  return chart(options, (width, whole) => drawRows(rows, axis, width, whole, 0, least));
}
