/* The flat index of a run's loops. */
import { get } from '../api.js';
import { linkButton, select } from '../components/controls.js';
import { answer, spacer, strong, toolbar } from '../components/layout.js';
import { emptyState } from '../components/states.js';
import { h } from '../dom.js';
import { known, percent, plural } from '../format.js';
import { fittedWidth, nameCell } from '../grid/cells.js';
import { createGrid } from '../grid/grid.js';
import { columnPicker, csvLink } from '../grid/tools.js';
import { LIMITS } from '../insight/limits.js';
import { rowLabel, shortName } from '../names.js';
import { choice, href, live } from '../url.js';
import { forThreadsOf, loopCell, rowColumns, rowHref, withValues } from '../row-lists/columns.js';
import { ROW_PARAMS, filterBar, filterQuery, nothingMatches } from '../row-lists/filters.js';
import { hottestBar, loadHottest, moduleSummary, togetherText } from '../row-lists/summary.js';

/** @import { Column } from '../grid/columns.js' */
/** @import { List, Row, Run } from '../types.js' */
/** @typedef {import('../view.js').RunPage<typeof params>} Page */

const LEVELS = [
  { value: 'all', label: 'All levels' },
  { value: 'innermost', label: 'Innermost and single' },
  { value: 'single', label: 'Single' },
  { value: 'inbetween', label: 'In between' },
  { value: 'outermost', label: 'Outermost' },
];

const LIMIT_CHOICES = [
  { value: 'all', label: 'Any limit' },
  ...Object.entries(LIMITS).map(([value, { label }]) => ({ value, label })),
];

export const params = {
  ...ROW_PARAMS,
  level: live(choice(LEVELS.map((level) => level.value))),
  limited_by: live(choice(LIMIT_CHOICES.map((limit) => limit.value))),
};

const ANALYSIS_METRICS = [
  'vectorization_ratio',
  'vector_length_use',
  'working_set_bytes',
  'speedup_no_scalar_integer',
  'speedup_fp_vectorized',
  'speedup_fully_vectorized',
  'speedup_balanced',
  'stride_0',
  'stride_1',
  'stride_n',
  'stride_unknown',
  'stride_indirect',
];

/**
 * A loop's own figure where the run has it, and else the inclusive one.
 * @param {Run} run
 * @param {string} key
 */
const own = (run, key) => (run.metrics.loops.includes(`self_${key}`) ? `self_${key}` : key);

/**
 * @param {Page} page
 * @param {List} hottest
 * @param {string} module
 */
function summary(page, { rows, total, labels = [] }, module) {
  const [first] = rows;
  if (!known(first.self_coverage)) return answer(`${module || 'This run'} has ${plural(total, 'loop')}.`);
  const parts = rows.map((row, index) => ({
    label: labels[index],
    title: row.name ? `${rowLabel(row)} in ${shortName(ownerOf(row))}` : rowLabel(row),
    value: row.self_coverage,
    href: page.href({ selected: row.key }),
  }));
  const sentence = answer(
    module && `In ${module}, `,
    h('strong', { title: parts[0].title }, labels[0]),
    [' takes ', strong(percent(first.self_coverage)), ' of the run'],
    known(first.vectorization_ratio) && ` and is ${percent(first.vectorization_ratio, 0)} vectorized`,
    '.',
    togetherText(parts, total, 'loop'),
  );
  return [sentence, hottestBar('The hottest loops, by own coverage', parts)];
}

/** @param {Row} loop */
const ownerOf = (loop) => loop.source_function ?? loop.name;

/**
 * Where the run knows what was inlined, the source function stands in for the symbol.
 * @param {Page} page
 * @param {Row[]} hottest
 * @returns {Column<Row>[]}
 */
function functionColumns(page, hottest) {
  /** @type {(key: string, label: string, help: string, by?: string) => Column<Row>} */
  const column = (key, label, help, by) => ({
    key,
    label,
    help,
    width: fittedWidth(hottest.map((row) => shortName(row[key], 30)), 120, 230),
    cell: (row, width) => {
      const address = row.function === null ? null : href('functions', { run: page.run.id, by, selected: row.key });
      return row[key] && nameCell(row[key], width, { href: address, search: page.state.q });
    },
  });
  const inBinary = 'The function that holds the loop in the binary. The compiler may have inlined it there.';
  if (!hottest.some((row) => row.source_function)) return [column('name', 'Function', inBinary)];
  return [
    { ...column('source_function', 'Function', 'The function that the loop was written in.'), sort: false },
    { ...column('name', 'Symbol', inBinary, 'symbol'), hidden: true },
  ];
}

/**
 * @param {Page} page
 * @param {Row[]} hottest
 * @returns {Column<Row>[]}
 */
function columns(page, hottest) {
  const { run, metrics } = page;
  const figures = ['coverage', 'time_s', 'max_time_s'].map((key) => own(run, key));
  const metricKeys = forThreadsOf(run, hottest, [...ANALYSIS_METRICS, 'threads', 'gflops']);
  const shown = [...forThreadsOf(run, hottest, figures), ...withValues(hottest, ['limit']), ...metricKeys, ...withValues(hottest, ['level', 'module'])];
  return [
    {
      key: 'number',
      label: 'Loop',
      width: fittedWidth(
        hottest.map((row) => `${rowLabel(row)} +0`),
        140,
        300,
      ),
      widest: 320,
      csv: ['number', 'file', 'first_line', 'last_line'],
      cell: (row) => loopCell(run, row, page.state.q),
    },
    ...functionColumns(page, hottest),
    ...rowColumns(metrics, run.metrics.loops, shown, hottest),
  ];
}

/** @param {Run} run */
function noLoops(run) {
  return emptyState(
    'This run has no loops',
    "They come with ONE View's experiment folder, its HTML report, or its Functions or Loops page. " +
      'A compare page and a plain table list functions only.',
    linkButton('See the functions', href('functions', { run: run.id })),
  );
}

/** @param {Page} page */
export async function render(page) {
  const { run } = page;
  if (!run.loop_count) return { element: h('div', { class: 'page fill' }, noLoops(run)) };
  const base = `/runs/${run.id}`;
  const sample = loadHottest(page, `${base}/loops`);
  const hottestIn = (/** @type {string} */ module) => (module ? loadHottest(page, `${base}/loops`, { module }) : sample);
  const creating = createGrid(page, {
    label: 'Loops',
    noun: 'loop',
    path: `${base}/loops`,
    query: () => ({ ...filterQuery(page), level: page.state.level, limited_by: page.state.limited_by }),
    columns: sample.then(({ rows }) => columns(page, rows)),
    defaultSort: '-self_coverage',
    locates: true,
    rowHref: (row) => rowHref(run, row),
    describe: (row) => (row.name ? `${rowLabel(row)} in ${ownerOf(row)}` : rowLabel(row)),
    empty: () => nothingMatches(page, 'loops'),
  });
  const [grid, top, { rows: modules }] = await Promise.all([
    creating,
    moduleSummary(page, hottestIn, (hottest, module) => summary(page, hottest, module)),
    get(`${base}/modules`, {}, page.signal),
  ]);
  const hasLimits = (await sample).rows.some((/** @type {Row} */ row) => row.limit);
  const more = () => [
    select('Level', LEVELS, page.state.level, (level) => page.set({ level })),
    (hasLimits || page.state.limited_by !== 'all') &&
      select('Limit', LIMIT_CHOICES, page.state.limited_by, (limit) => page.set({ limited_by: limit })),
  ];
  const filters = filterBar(page, 'Search loops', modules, { more });
  const discarded =
    run.discarded_loops &&
    h(
      'p',
      { class: 'muted' },
      `The report left out ${plural(run.discarded_loops, 'more loop')} below its coverage threshold.`,
    );
  const tools = toolbar(filters.controls, spacer(), columnPicker(grid), csvLink(grid));
  return {
    element: h('div', { class: 'page fill' }, top.element, tools, grid.element, discarded || null),
    update(/** @type {Set<string>} */ changed) {
      filters.show();
      return Promise.all([changed.has('module') && top.update(), grid.update(changed)]);
    },
  };
}
