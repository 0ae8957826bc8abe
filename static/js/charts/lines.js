/* Lines and points on two axes, either of which may be logarithmic. */
import { seriesColor } from '../colors.js';
import { classes, svg } from '../dom.js';
import { known, withUnit } from '../format.js';
import { chart } from './frame.js';
import { AXIS_HEIGHT, bottomAxis, fitText, leftAxis, rule, textAt, tickText, widest } from './parts.js';
import { extent, linearScale, logScale, project } from './scale.js';

/** @import { Box, Drawing, Target, Targets } from './frame.js' */
/** @import { Axis } from './parts.js' */
/** @import { Scale } from './scale.js' */

/**
 * @typedef {object} Point
 * @property {number} x
 * @property {number | null} y null breaks the line
 * @property {string} [title] for the tooltip; the series' label unless given
 * @property {[string, string][]} [values] more lines for the tooltip
 * @property {string} [href]
 * @property {string} [ring] a colour in which to ring the point
 */

/**
 * @typedef {object} Series
 * @property {string} label
 * @property {Point[]} points
 * @property {string} [color]
 * @property {boolean} [ideal] a dashed line to compare with, which has no points to point at
 * @property {boolean} [trend] a solid line that sums up others, and has no points either
 * @property {boolean} [scatter] points without a line
 */

/**
 * @typedef {object} LineAxisOptions
 * @property {boolean} [log]
 * @property {boolean} [whole] ticks are whole numbers
 * @property {number[]} [ticks] in place of round ones
 * @property {number[]} [include] values that the axis must reach, such as 0
 * @property {(value: number) => string} [format] writes a value in the tooltip
 * @typedef {Axis & LineAxisOptions} LineAxis
 */

/**
 * @typedef {object} LineOptions
 * @property {string} label says what is shown, and names the saved file
 * @property {LineAxis} x
 * @property {LineAxis} y
 * @property {Series[]} series
 * @property {{x: number, label: string}[]} [markers] upright lines
 * @property {number} [height]
 */

const TOP = 32;
const MARKER_LINE = 16;
const REACH = 40;
const LEAST_DOT_SPACING = 7;

/** @type {(axis: LineAxis, value: number | null) => value is number} */
const fitsAxis = (axis, value) => known(value) && (!axis.log || value > 0);

/**
 * @param {LineAxis} axis
 * @param {(number | null)[]} values
 * @param {[number, number]} range
 * @param {number} spacing
 * @returns {Scale}
 */
function scaleOf(axis, values, range, spacing) {
  const all = [...values, ...(axis.include ?? []), ...(axis.ticks ?? [])].filter((value) => fitsAxis(axis, value));
  const domain = extent(axis.log && !all.length ? [1] : all);
  if (!axis.ticks) return (axis.log ? logScale : linearScale)(domain, range, { spacing, whole: axis.whole });
  const warp = axis.log ? Math.log : Number;
  const place = project([warp(domain[0]), warp(domain[1])], range);
  return { at: (value) => place(warp(value)), ticks: axis.ticks };
}

/**
 * Points are found by nearness, since they are small.
 * @param {Target[]} targets
 * @returns {Targets}
 */
function nearTargets(targets) {
  /** @type {Targets['find']} */
  const find = (x, y) => {
    const distances = targets.map(({ box }) => Math.hypot(box.x + box.width / 2 - x, box.y + box.height / 2 - y));
    const [least] = extent(distances);
    return least <= REACH ? distances.indexOf(least) : -1;
  };
  return { count: targets.length, at: (index) => targets[index], find };
}

/** @type {(axis: LineAxis, value: number) => [string, string]} */
const valueLine = (axis, value) => [
  axis.label ?? '',
  (axis.format ?? axis.tick)?.(value) ?? withUnit(value, axis.unit === '×' ? 'x' : (axis.unit ?? '')),
];

/**
 * @param {Series & {color: string}} series
 * @param {LineOptions} options
 * @param {{x: Scale, y: Scale, plot: Box}} space
 * @param {Target[]} targets gets those of the points
 */
function drawSeries({ label, points, color, ideal, trend, scatter }, options, space, targets) {
  const showsDots = scatter || points.length * LEAST_DOT_SPACING <= space.plot.width;
  let path = '';
  let pen = 'M';
  const dots = points.map((point) => {
    if (!fitsAxis(options.x, point.x) || !fitsAxis(options.y, point.y)) {
      pen = 'M';
      return [];
    }
    const [cx, cy] = [space.x.at(point.x), space.y.at(point.y)];
    path += `${pen}${cx.toFixed(1)} ${cy.toFixed(1)}`;
    pen = 'L';
    if (ideal || trend) return [];
    const values = [valueLine(options.x, point.x), valueLine(options.y, point.y), ...(point.values ?? [])];
    const box = { x: cx - 6, y: cy - 6, width: 12, height: 12 };
    targets.push({ box, title: point.title ?? label, values, href: point.href });
    return [
      showsDots && svg('circle', { cx, cy, r: 3, style: { fill: color } }),
      point.ring && svg('circle', { cx, cy, r: 6, class: 'line', style: { stroke: point.ring } }),
    ];
  });
  const line = svg('path', { d: path, class: classes('line', ideal && 'dashed'), style: { stroke: color } });
  return svg('g', null, !scatter && line, dots);
}

/**
 * @param {{x: number, label: string}[]} markers
 * @param {Scale} scale
 * @param {Box} plot
 * @param {boolean} whole labels then stand on a line each
 */
function drawMarkers(markers, scale, plot, whole) {
  const places = markers.map((marker) => scale.at(marker.x));
  const [bottom, right] = [plot.y + plot.height, plot.x + plot.width];
  return markers.flatMap(({ label }, index) => {
    const x = places[index];
    const [before, after] = [x - (places[index - 1] ?? plot.x), (places[index + 1] ?? right) - x];
    const leftwards = index === markers.length - 1 && widest([label]) + 10 > after && before > after;
    const text = whole ? label : fitText(label, (leftwards ? before / (index ? 2 : 1) : after) - 10);
    const top = plot.y - (whole && markers.length > 1 ? (markers.length - index + 1) * MARKER_LINE : 0);
    return [
      rule([x, top], [x, bottom], 'marker'),
      textAt(text, x + (leftwards ? -5 : 5), top - 6, leftwards ? 'end' : 'start', 'quiet'),
    ];
  });
}

/**
 * @param {LineOptions} options
 * @param {(Series & {color: string})[]} series
 * @param {number} width
 * @param {boolean} whole
 * @returns {Drawing}
 */
function draw(options, series, width, whole) {
  const { height = 260, markers = [] } = options;
  const points = series.flatMap((one) => one.points);
  const bottom = height - AXIS_HEIGHT;
  const y = scaleOf(
    options.y,
    points.map((point) => point.y),
    [bottom, TOP],
    36,
  );
  const left = widest(y.ticks.map((value) => tickText(options.y, value))) + 10;
  const plot = { x: left, y: TOP, width: width - left - 14, height: bottom - TOP };
  const x = scaleOf(
    options.x,
    points.map((point) => point.x),
    [left, left + plot.width],
    options.x.log ? 40 : 80,
  );
  /** @type {Target[]} */
  const targets = [];
  const shapes = [
    bottomAxis(x, plot, options.x),
    leftAxis(y, plot, options.y),
    drawMarkers(markers, x, plot, whole),
    series.map((one) => drawSeries(one, options, { x, y, plot }, targets)),
  ];
  return { height, shapes, targets: nearTargets(targets) };
}

/** @param {LineOptions} options */
export function lineChart(options) {
  let used = 0;
  const series = options.series.map((one) => ({
    ...one,
    color: one.color ?? (one.ideal ? 'var(--faint)' : seriesColor(used++)),
  }));
  const legend = series.map(({ label, color, ideal }) => ({ label, color, dashed: ideal }));
  return chart({ label: options.label, legend: legend.length > 1 ? legend : [] }, (width, whole) =>
    draw(options, series, width, whole),
  );
}
