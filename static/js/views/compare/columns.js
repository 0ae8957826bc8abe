/* The figures of the table. Two runs stand under each metric; with more, the metrics stand under each run. */
import { textWidth } from '../../charts/parts.js';
import { icon } from '../../components/icons.js';
import { h } from '../../dom.js';
import { MISSING, fixed, known, ratio, signed } from '../../format.js';
import { barCell, metricFormat, numberCell, textCell } from '../../grid/cells.js';
import { LIMIT_HELP, limitCell } from '../../insight/limits.js';
import { measureOf } from '../../measures.js';
import { basisWords, changeTitle, deltaOf, hasInterval, heatProps, interval, otherStory, statusBadge, toneOf } from './figures.js';

/** @import { Child } from '../../dom.js' */
/** @import { Column } from '../../grid/columns.js' */
/** @import { Metric } from '../../types.js' */
/** @import { ComparedRow, Comparison } from './types.js' */

/**
 * A column that each run has.
 * @typedef {Omit<Column, 'cell' | 'sort'> & {
 *   metric: string, cell: (row: ComparedRow, at: number) => Child, sort?: string, isChange?: boolean,
 * }} Figure `metric` is the heading of the measure that it shows, or whose change it shows
 */

const WIDEST_HEADING = 250;
const WIDEST_RUN_LABEL = 160; // a label may wrap, and a heading over several columns may not
const HEADING_PADDING = 26;

const SHORT_RUN_S = 3;
const LEADING_ROWS = 4;

/**
 * Writes a figure without its unit. Two decimals would leave little of a short run's rows.
 * @param {Comparison} comparison
 * @returns {(value: number | null) => string}
 */
const bareFormat = (comparison) =>
  comparison.runs.every((run) => (run.profiled_s ?? Infinity) < SHORT_RUN_S) ? (value) => fixed(value, 3) : measureOf(comparison).bare;

const absent = () => h('span', { class: 'missing', title: 'Not in this run' }, MISSING);

/**
 * @param {Comparison} comparison
 * @returns {Figure['cell']}
 */
function changeCell(comparison) {
  const { value } = measureOf(comparison);
  const bare = bareFormat(comparison);
  const largest = Math.max(...comparison.rows.map((row) => Math.abs(deltaOf(comparison, row, comparison.focus) ?? 0)));
  return (row, at) => {
    if (!known(row[value][at]) && !row.status[at]) return absent();
    const delta = deltaOf(comparison, row, at) ?? 0;
    const story = otherStory(comparison, row, at);
    const flag =
      story && h('span', { class: 'other-story', role: 'img', 'aria-label': story, title: story }, icon('warning'));
    const text = signed(delta, bare);
    if (comparison.runs.length > 2) return h('span', heatProps(comparison, row, at), flag, text);
    const props = {
      class: `change ${toneOf(comparison, row, at)}`,
      title: changeTitle(comparison, row, at),
      style: { '--share': largest ? delta / largest : 0 },
    };
    return h('span', props, h('span', { class: 'change-bar' }), h('span', { class: 'change-figure' }, flag, text));
  };
}

/**
 * What the rows are compared by, with its change.
 * @param {Comparison} comparison
 * @returns {Figure[]}
 */
function mainFigures(comparison) {
  const { value, delta, low, high, label, unit } = measureOf(comparison);
  const bare = bareFormat(comparison);
  const { runs, rows } = comparison;
  const few = runs.length <= 2;

  const shared = { metric: [label, basisWords(comparison), unit && `(${unit})`].filter(Boolean).join(' '), width: 70 };
  const change = { ...shared, isChange: true };
  /**
   * A row with a sample or two is missing from the other run by chance.
   * @type {(row: ComparedRow, at: number) => ReturnType<typeof statusBadge>}
   */
  const badgeOf = (row, at) => statusBadge(row.within_noise[at] ? null : row.status[at]);
  /** @type {Figure['cell']} */
  const valueCell = (row, at) =>
    known(row[value][at]) ? bare(row[value][at]) : (!few && badgeOf(row, at)) || absent();
  /** @type {Figure['cell']} */
  const ratioCell = (row, at) =>
    badgeOf(row, at) || h('span', { class: toneOf(comparison, row, at) }, ratio(row.ratio[at]));
  /** @type {Figure[]} */
  const figures = [
    { ...shared, key: value, label, unit, help: shared.metric, sort: 'time_s', cell: valueCell },
    {
      ...change,
      key: delta,
      label: 'Change',
      width: few ? 190 : 74,
      help: 'From the baseline; a row that a run lacks counts as 0. Grey is within noise or the margin. Sorts by size.',
      sort: 'change',
      csv: [delta, 'status', 'verdict', 'within_noise'],
      cell: changeCell(comparison),
    },
    {
      ...change,
      key: 'ratio',
      label: 'Ratio',
      help: 'Over the baseline’s. Below 1 is faster.',
      sort: 'ratio',
      hidden: runs.length > 3,
      cell: ratioCell,
    },
    {
      ...change,
      key: low,
      label: '95% interval',
      width: 136,
      help: 'Of the change: from the repeats if there are any, or else from sampling error alone.',
      csv: [low, high],
      hidden: !few || !rows.some((row) => hasInterval(comparison, row, comparison.focus)),
      cell: (row, at) => h('span', { class: 'faint' }, interval(row[low][at], row[high][at], bare)),
    },
  ];
  return figures.map((figure) => ({ ...figure, pickerLabel: figure.label }));
}

/**
 * A metric, its change and its ratio, which are picked together.
 * @param {Metric} metric
 * @returns {Figure[]}
 */
function metricFigures(metric) {
  const { key, label, help } = metric;
  const unit = { x: '×', B: '' }[metric.unit] ?? metric.unit;
  const format = metricFormat(metric);
  const isCoverage = key === 'coverage'; // which every row has, with its change under another name
  const shared = {
    key,
    help,
    metric: unit ? `${label} (${unit})` : label,
    pickerLabel: label,
    hidden: true,
    width: 72,
  };
  /** @type {Figure['cell']} */
  const cell = ({ [key]: values }, at) =>
    isCoverage ? barCell(numberCell(values[at]), values[at] / 100) : numberCell(values[at], format);
  /** @type {(name: string, field: string, write: (value: number) => string) => Figure} */
  const change = (name, field, write) => ({
    ...shared,
    label: name,
    isChange: true,
    csv: [field],
    cell: (row, at) => numberCell(row[field]?.[at], write),
  });
  return [
    { ...shared, label, unit, width: 92, sort: key, cell },
    change('Change', isCoverage ? 'delta_coverage' : `${key}_delta`, (delta) => signed(delta, format)),
    ...(isCoverage ? [] : [change('Ratio', `${key}_ratio`, ratio)]),
  ];
}

/** @param {string} text */
const headingWidth = (text) => Math.min(WIDEST_HEADING, Math.ceil(textWidth(text) * 1.16) + HEADING_PADDING);

/**
 * @param {Comparison} comparison
 * @param {Metric[]} metrics those that can be picked
 * @returns {Column<ComparedRow>[]}
 */
export function figureColumns(comparison, metrics) {
  const { runs, baseline } = comparison;
  const figures = [...mainFigures(comparison), ...metrics.flatMap(metricFigures)];
  /** @type {(figure: Figure, at: number) => Column<ComparedRow>} */
  const columnOf = (figure, at) => ({
    ...figure,
    numeric: true,
    sort:
      figure.sort === 'change' && runs.length === 2 ? 'change' : figure.sort ? `${figure.sort}:${runs[at].id}` : false,
    cell: (row) => row[figure.key] && figure.cell(row, at),
  });
  /** @type {(figure: Figure, at: number) => boolean} */
  const applies = (figure, at) => !figure.isChange || at !== baseline;
  if (runs.length <= 2)
    return figures.flatMap((figure) =>
      [...new Set([baseline, comparison.focus])]
        .filter((at) => applies(figure, at))
        .map((at) => {
          const named = !figure.isChange && {
            label: runs[at].name,
            unit: '',
            width: Math.max(80, Math.min(WIDEST_RUN_LABEL, headingWidth(runs[at].name))),
          };
          return { ...columnOf(figure, at), group: figure.metric, ...named };
        }),
    );
  return runs.flatMap(({ name }, at) => {
    const own = figures.filter((figure) => applies(figure, at));
    const group = at === baseline ? `Baseline: ${name}` : name;
    const least = headingWidth(group) / own.filter((figure) => !figure.hidden).length;
    return own.map((figure) => ({
      ...columnOf(figure, at),
      group,
      groupId: String(at),
      width: Math.max(figure.width, least),
    }));
  });
}

/**
 * What limits a loop in the baseline and the focus, and why it changed. A function has those of its main loop.
 * @param {Comparison} comparison
 * @param {boolean} hasLoops
 * @returns {Column<ComparedRow>[]}
 */
export function causeColumns({ by, baseline, focus, rows }, hasLoops) {
  if (!hasLoops) return [];
  /** @param {ComparedRow} row */
  const limits = ({ limit, limit_basis: basis, status }) => {
    const [before, after] = [baseline, focus].map((at) => limitCell(limit?.[at], basis?.[at]));
    const isSame = status[focus] || limit?.[baseline] === limit?.[focus];
    return isSame ? (after ?? before) : [before ?? MISSING, h('span', { class: 'faint' }, '→'), after ?? MISSING];
  };
  const has = (/** @type {string} */ key) => rows.some((row) => row[key]?.some(Boolean));
  return [
    {
      key: 'why',
      label: 'Why',
      help: 'What differs in the loop’s code or data that would explain its change from the baseline.',
      width: 210,
      sort: false,
      hidden: !rows.slice(0, LEADING_ROWS).some((row) => row.why?.[focus]),
      cell: (row) => textCell(row.why?.[focus]),
    },
    { key: 'limit', label: 'Limit', help: LIMIT_HELP, width: 240, sort: false, hidden: by !== 'loop' || !has('limit'), cell: limits },
  ];
}
