/* Charts with a column per thread or the like: upright bars and a heat grid. Where there are more columns than
 * fit, neighbours share one, which shows the greatest of them, so that a straggler is never averaged away. */
import { seriesColor } from '../colors.js';
import { svg } from '../dom.js';
import { known, withUnit } from '../format.js';
import { boxTargets, chart } from './frame.js';
import { AXIS_HEIGHT, block, fitText, leftAxis, rule, textAt, textWidth, tickText, wholeLabel, widest } from './parts.js';
import { extent, linearScale } from './scale.js';

/** @import { Box, Targets } from './frame.js' */
/** @import { Axis } from './parts.js' */

/** @typedef {{label: string, title?: string, href?: string}} Heading */
/** @typedef {{first: number, end: number, x: number, width: number}} Bin */

/**
 * @typedef {object} HeatOptions
 * @property {string} label says what is shown, and names the saved file
 * @property {Heading[]} columns
 * @property {string} columnsLabel as in "Thread"
 * @property {(Heading & {values: (number | null)[]})[]} rows
 * @property {Axis} axis of the values
 * @property {boolean} [perRow] shade each row against its own greatest value
 * @property {number} [marked] the index of a column to point out
 */

const NARROWEST = 3;
const WIDEST = 120;
const CELL_HEIGHT = 20;
const SHADES = 24;
const HEAT = 'var(--accent)';

/**
 * Threads come in powers of two, so steps of that size give round labels.
 * @param {number} least
 */
const powerOfTwoFrom = (least) => 2 ** Math.ceil(Math.log2(Math.max(least, 1)));

/**
 * @param {number} count
 * @param {number} x
 * @param {number} room
 * @returns {Bin[]}
 */
function binsOf(count, x, room) {
  const size = powerOfTwoFrom(count / Math.max(1, Math.floor(room / NARROWEST)));
  const length = count && Math.ceil(count / size);
  const width = Math.min(room / length, WIDEST);
  return Array.from({ length }, (_, i) => ({
    first: i * size,
    end: Math.min(count, (i + 1) * size),
    x: x + i * width,
    width,
  }));
}

/** @type {(values: (number | null)[], bin: Bin) => number} */
function greatestIn(values, { first, end }) {
  let greatest = first;
  for (let i = first + 1; i < end; i++) if ((values[i] ?? -Infinity) > (values[greatest] ?? -Infinity)) greatest = i;
  return greatest;
}

/** @type {(bin: Bin) => [string, string][]} */
const binNote = ({ first, end }) => (end - first > 1 ? [['The greatest of', String(end - first)]] : []);

/** @type {(bin: Bin) => number} */
const inkWidth = ({ width }) => (width > 6 ? width - 1 : width);

/**
 * @param {Heading[]} columns
 * @param {Bin[]} bins
 * @param {number} top
 * @param {string} title
 * @param {boolean} whole
 */
function columnAxis(columns, bins, top, title, whole) {
  if (!bins.length) return [];
  const longest = whole ? Infinity : WIDEST;
  const room = Math.min(widest(bins.map((bin) => columns[bin.first].label)), longest) + 8;
  const every = powerOfTwoFrom(room / bins[0].width);
  const span = bins.length * bins[0].width;
  const labels = bins
    .filter((bin, index) => index % every === 0 && (index === 0 || index * bin.width + room - 8 <= span))
    .map((bin) => {
      const text = fitText(columns[bin.first].label, longest);
      const x = every > 1 ? bin.x : bin.x + bin.width / 2;
      return textAt(text, x, top + 11, every > 1 ? 'start' : 'middle', 'quiet');
    });
  return [...labels, textAt(title, bins[0].x + span / 2, top + 29, 'middle', 'quiet')];
}

/**
 * A bar per column, with the greatest picked out and a line at the mean.
 * @param {{label: string, columns: (Heading & {value: number})[], columnsLabel: string, axis: Axis}} options
 */
export function columnChart({ label, columns, columnsLabel, axis }) {
  const values = columns.map((column) => column.value);
  const [, most] = extent(values);
  const mean = values.reduce((sum, value) => sum + value, 0) / values.length;
  const legend = [{ label: `Mean ${withUnit(mean, axis.unit ?? '')}`, color: 'var(--faint)', dashed: true }];
  return chart({ label, legend }, (width, whole) => {
    const [top, bottom] = [26, 140];
    const scale = linearScale([0, most], [bottom, top], { spacing: 30 });
    const x = widest(scale.ticks.map((value) => tickText(axis, value))) + 10;
    const bins = binsOf(columns.length, x, width - x);
    const plot = { x, y: top, width: bins.length * (bins[0]?.width ?? 0), height: bottom - top };
    const tallest = bins.map((bin) => columns[greatestIn(values, bin)]);
    const bars = bins.map((bin, index) => {
      const { value } = tallest[index];
      const inset = bin.width > 6 ? bin.width * 0.12 : 0;
      const box = {
        x: bin.x + inset,
        y: scale.at(value),
        width: bin.width - 2 * inset,
        height: bottom - scale.at(value),
      };
      return block(box, value === most ? HEAT : seriesColor(0), value === most ? 1 : 0.7);
    });
    const targets = bins.map((bin, index) => {
      const { title, label: name, value, href } = tallest[index];
      /** @type {[string, string][]} */
      const lines = [[axis.label ?? '', withUnit(value, axis.unit ?? '')], ...binNote(bin)];
      return { box: { ...plot, x: bin.x, width: bin.width }, title: title ?? name, values: lines, href };
    });
    const meanLine = known(mean) && rule([x, scale.at(mean)], [x + plot.width, scale.at(mean)], 'marker');
    const labels = columnAxis(columns, bins, bottom, columnsLabel, whole);
    const shapes = [leftAxis(scale, plot, axis), bars, meanLine, labels];
    return { height: bottom + AXIS_HEIGHT, shapes, targets: boxTargets(targets) };
  });
}

/** @type {(shade: number) => number} */
const opacityOf = (shade) => 0.05 + (0.95 * shade) / SHADES;

/**
 * One path per shade keeps the document small however many cells there are.
 * @param {HeatOptions} options
 * @param {Bin[]} bins
 * @param {Box} plot
 * @param {number} most
 */
function heatCells({ rows, perRow }, bins, plot, most) {
  const paths = Array.from({ length: SHADES + 1 }, () => '');
  rows.forEach(({ values }, index) => {
    const full = (perRow ? extent(values)[1] : most) || 1;
    for (const bin of bins) {
      const shade = Math.ceil((Math.max(0, values[greatestIn(values, bin)] ?? 0) / full) * SHADES);
      const width = inkWidth(bin).toFixed(2);
      paths[shade] += `M${bin.x.toFixed(2)} ${plot.y + index * CELL_HEIGHT}h${width}v${CELL_HEIGHT - 1}h-${width}z`;
    }
  });
  return paths.map((d, shade) => d && svg('path', { d, style: { fill: HEAT, 'fill-opacity': opacityOf(shade) } }));
}

/**
 * @param {string} greatest what the darkest shade stands for
 * @param {number} x
 * @param {number} y
 */
function heatKey(greatest, x, y) {
  const start = x + textWidth('0') + 6;
  const steps = [0, 1, 2, 3, 4, 5, 6].map((step) =>
    block({ x: start + step * 15, y: y - 5, width: 14, height: 10 }, HEAT, opacityOf((step * SHADES) / 6)),
  );
  return [textAt('0', x, y, 'start', 'quiet'), ...steps, textAt(greatest, start + 110, y, 'start', 'quiet')];
}

/**
 * @param {HeatOptions} options
 * @param {Bin[]} bins
 * @param {Box} plot
 * @returns {Targets}
 */
function heatTargets({ rows, columns, columnsLabel, axis }, bins, plot) {
  return {
    count: rows.length * bins.length,
    columns: bins.length,
    find(x, y) {
      const row = Math.floor((y - plot.y) / CELL_HEIGHT);
      const bin = Math.floor((x - plot.x) / bins[0]?.width);
      return rows[row] && bins[bin] ? row * bins.length + bin : -1;
    },
    at(index) {
      const line = Math.floor(index / bins.length);
      const [row, bin] = [rows[line], bins[index % bins.length]];
      const shown = greatestIn(row.values, bin);
      return {
        box: { x: bin.x, y: plot.y + line * CELL_HEIGHT, width: inkWidth(bin), height: CELL_HEIGHT - 1 },
        title: row.title ?? row.label,
        values: [
          [columnsLabel, columns[shown].title ?? columns[shown].label],
          [axis.label ?? '', withUnit(row.values[shown], axis.unit ?? '')],
          ...binNote(bin),
        ],
        href: row.href ?? columns[shown].href,
      };
    },
  };
}

/** @param {HeatOptions} options */
export function heatGrid(options) {
  const { rows, columns, axis, marked = -1 } = options;
  const [, most] = extent(rows.map((row) => extent([0, ...row.values])[1]));
  const greatest = options.perRow ? 'the row’s greatest' : withUnit(most, axis.unit ?? '');
  return chart(options, (width, whole) => {
    const labelRoom = Math.min(widest(rows.map((row) => row.label)), width * 0.3);
    const x = labelRoom + 8;
    const plot = { x, y: marked < 0 ? 0 : 10, width: width - x, height: rows.length * CELL_HEIGHT };
    const bottom = plot.y + plot.height;
    const bins = binsOf(columns.length, x, plot.width);
    const pointed = bins.find((bin) => marked >= bin.first && marked < bin.end);
    const labels = rows.map((row) => (whole ? wholeLabel(row) : fitText(row.label, labelRoom)));
    const shapes = [
      labels.map((label, i) => textAt(label, labelRoom, plot.y + (i + 0.5) * CELL_HEIGHT, 'end')),
      heatCells(options, bins, plot, most),
      pointed && svg('path', { d: `M${pointed.x + pointed.width / 2} 8l-5-8h10z`, style: { fill: 'var(--slower)' } }),
      columnAxis(columns, bins, bottom, options.columnsLabel, whole),
      heatKey(greatest, x, bottom + AXIS_HEIGHT + 10),
    ];
    return { height: bottom + AXIS_HEIGHT + 20, shapes, targets: heatTargets(options, bins, plot) };
  });
}
