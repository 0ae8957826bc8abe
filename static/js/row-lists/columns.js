/* The columns of the function tree and the loops index. */
import { categoryColor } from '../colors.js';
import { h } from '../dom.js';
import { known, percent, sourcePlace } from '../format.js';
import { fittedWidth, marked, metricColumn, placeCell, textCell } from '../grid/cells.js';
import { LIMIT_HELP, limitCell } from '../insight/limits.js';
import { loopName } from '../names.js';
import { href } from '../url.js';

/** @import { Column } from '../grid/columns.js' */
/** @import { Metric, Row, Run } from '../types.js' */

const ACROSS_THREADS = /(max|mean|longest)_time_s$|_deviation$|^threads$|^speedup_balanced$/;
const LEAST_SHARE = 0.5; // of a row's time, in percent, for a category to be named

/** @type {(key: string, label: string, help: string) => Metric} */
const timeMetric = (key, label, help) => ({ key, label, help, unit: key.endsWith('_s') ? 's' : '%', adds_up: true, loops_only: false });

/** What call stacks add to the catalogue. */
export const TOTAL_METRICS = [
  timeMetric('total_coverage', 'Total coverage', 'Its share of the run, with everything that it calls. Recursion counts once.'),
  timeMetric('total_time_s', 'Total time', 'Its time, with everything that it calls.'),
  { ...timeMetric('total_amount', 'Total amount', 'What the run counted in it and in everything that it calls.'), unit: '' },
];

/** Beside totals, "own" means without callees, where the catalogue means without loops. */
export const LABELS_BESIDE_TOTALS = new Map([
  ['coverage', 'Own coverage'],
  ['time_s', 'Own time'],
  ['self_coverage', 'Coverage outside loops'],
  ['self_time_s', 'Time outside loops'],
  ['self_max_time_s', 'Max time outside loops'],
  ['self_mean_time_s', 'Mean time outside loops'],
  ['self_longest_time_s', 'Longest thread outside loops'],
]);

/** The figures of a node of the call tree. */
export const CALL_METRICS = [
  TOTAL_METRICS[0],
  timeMetric('coverage', 'Own coverage', 'Its share of the run, without the rows below it.'),
  TOTAL_METRICS[1],
  timeMetric('time_s', 'Own time', 'Its time, without the rows below it.'),
];

/** @type {Record<string, string>} */
const LEVEL_LABELS = { InBetween: 'In between' };

/**
 * @param {Run} run
 * @param {Row} row
 */
export const rowHref = (run, row) => (row.kind === 'group' ? null : href('row', { run: run.id, key: row.key }));

/**
 * Every source region of a row, with whole paths.
 * @param {Row} row
 */
export function regionsText(row) {
  /** @type {Row[]} */
  const regions = row.regions ?? [row];
  const text = regions.map((region) => (region.file ?? '').replace(/[^/]*$/, '') + sourcePlace(region));
  return text.filter(Boolean).join(', ');
}

/**
 * "Loop 12", and where it is in the source.
 * @param {Run} run
 * @param {Row} row
 * @param {string} search
 */
export function loopCell(run, row, search) {
  const others = (row.regions?.length ?? 1) - 1;
  return h(
    'a',
    { class: 'clip', href: rowHref(run, row), title: regionsText(row) },
    marked(loopName(row), search),
    h('span', { class: 'loop-place' }, ' ', marked(sourcePlace(row), search), others > 0 && ` +${others}`),
  );
}

/**
 * Without its number, which counts within a symbol: a source function has the loops of several.
 * @param {Run} run
 * @param {Row} row
 * @param {string} search
 */
export const sourceLoopCell = (run, row, search) =>
  h('a', { class: 'clip', href: rowHref(run, row), title: regionsText(row) }, 'Loop at ', marked(sourcePlace(row), search));

/**
 * @param {Row} row
 * @returns {[string, number][]} the largest first
 */
const categoryShares = (row) => Object.entries(row.categories ?? {}).filter(([, share]) => share >= LEAST_SHARE).sort((a, b) => b[1] - a[1]);

/** @param {Row} row */
export const mainCategoryColor = (row) => categoryShares(row).map(([name]) => categoryColor(name))[0];

/** @param {Row} row */
function categoriesCell(row) {
  const shares = categoryShares(row);
  if (!shares.length) return null;
  const texts = shares.map(([name, share]) => `${name} ${percent(share, 0)}`);
  const parts = shares.map(([name, share]) => h('span', { style: { flex: share, background: categoryColor(name) } }));
  return [h('span', { class: 'share-strip' }, parts), textCell(shares.length > 1 ? texts.join(', ') : shares[0][0])];
}

/** @satisfies {Record<string, Omit<Column<Row>, 'key'>>} */
const TEXT_COLUMNS = {
  module: {
    label: 'Module',
    help: 'The executable or library that holds this code.',
    width: 140,
    cell: (row) => !(row.depth && row.function) && textCell(row.module), // in the tree, its function says it
  },
  level: {
    label: 'Level',
    help: "The loop's place in its nest. A single loop has none inside or around it.",
    width: 92,
    cell: (row) => textCell(LEVEL_LABELS[row.level] ?? row.level),
  },
  file: {
    label: 'Source',
    help: 'The file and lines, from the debug information.',
    width: 170,
    csv: ['file', 'first_line', 'last_line'],
    cell: (row) => placeCell(sourcePlace(row), regionsText(row)),
  },
  categories: {
    label: 'Category',
    help: "The kind of code that this row's time was spent in.",
    width: 146,
    cell: categoriesCell,
  },
  limit: {
    label: 'Limit',
    help: LIMIT_HELP,
    width: 150,
    csv: ['limit', 'limit_basis'],
    cell: (row) => limitCell(row.limit, row.limit_basis),
  },
  bottlenecks: {
    label: 'Bottlenecks',
    help: 'The busiest units of the processor, as ONE View’s analyser names them.',
    width: 170,
    cell: (row) => textCell(row.bottlenecks),
  },
  compile_options: {
    label: 'Compile options',
    help: 'The compiler and flags recorded in the binary.',
    width: 240,
    cell: (row) => textCell(row.compile_options),
  },
};

/**
 * The columns in `shown` that the run has figures for, in that order, and then all its others, hidden.
 * @param {Map<string, Metric>} metrics
 * @param {string[]} present the metrics that have any value
 * @param {string[]} shown starts with a coverage
 * @param {Row[]} hottest the largest coverage among them fills a bar
 * @returns {Column<Row>[]}
 */
export function rowColumns(metrics, present, shown, hottest) {
  const fullBar = Math.max(0, ...hottest.map((row) => row[shown[0]] ?? 0)) || 100;
  const all = new Map(
    [
      ...TOTAL_METRICS.filter(({ key }) => hottest.some((row) => known(row[key]))).map((metric) => metricColumn(metric)),
      ...[...metrics.values()]
        .filter((metric) => present.includes(metric.key))
        .map((metric) => metricColumn(metric, fullBar)),
      ...Object.entries(TEXT_COLUMNS).map(([key, column]) => ({ key, ...column })),
    ].map((column) => [column.key, column]),
  );
  const modules = hottest.map((row) => row.module);
  const widths = new Map([['module', fittedWidth(modules, 80, 220)]]);
  return [...new Set([...shown, ...all.keys()])].flatMap((key) => {
    const column = all.get(key);
    return column ? { ...column, width: widths.get(key) ?? column.width, hidden: !shown.includes(key) } : [];
  });
}

/**
 * `keys` without those that compare threads, if the run has but one. Its only time may be such a one, and then stays.
 * @param {Run} run
 * @param {Row[]} hottest
 * @param {string[]} keys
 */
export function forThreadsOf(run, hottest, keys) {
  const isSerial = run.threads ? run.threads === 1 : hottest.length > 0 && hottest.every((row) => row.threads === 1);
  const isTimed = hottest.some((row) => known(row.time_s ?? row.self_time_s));
  return keys.filter((key) => !isSerial || !ACROSS_THREADS.test(key) || (!isTimed && key.endsWith('max_time_s')));
}

/**
 * Those of `keys` that any of `rows` has a value for.
 * @param {Row[]} rows
 * @param {string[]} keys
 */
export const withValues = (rows, keys) => keys.filter((key) => rows.some((row) => row[key]));
