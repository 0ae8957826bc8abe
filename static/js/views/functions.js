/* The function and loop tree. */
import { get } from '../api.js';
import { button, linkButton, segmented } from '../components/controls.js';
import { answer, badge, spacer, strong, toolbar } from '../components/layout.js';
import { emptyState } from '../components/states.js';
import { h } from '../dom.js';
import { known, percent, seconds } from '../format.js';
import { nameCell, textCell } from '../grid/cells.js';
import { createGrid } from '../grid/grid.js';
import { columnPicker, csvLink } from '../grid/tools.js';
import { toggleRow, withoutClosed } from '../grid/tree.js';
import { rowLabel, shortName } from '../names.js';
import { choice, href, live, text } from '../url.js';
import { listsSource } from '../view.js';
import { LABELS_BESIDE_TOTALS, forThreadsOf, loopCell, mainCategoryColor, regionsText, rowColumns, rowHref, sourceLoopCell, withValues } from '../row-lists/columns.js';
import { ROW_PARAMS, filterBar, filterQuery, nothingMatches } from '../row-lists/filters.js';
import { hottestBar, loadHottest, moduleSummary, togetherText } from '../row-lists/summary.js';

/** @import { Column } from '../grid/columns.js' */
/** @import { List, Row } from '../types.js' */
/** @typedef {import('../view.js').RunPage<typeof params>} Page */

export const params = { ...ROW_PARAMS, open: live(text('hot')), by: choice(['', 'source', 'symbol']) };

const WAYS = [
  { value: 'source', label: 'Source', title: 'Functions as they were written, including inlined ones and those that only call others' },
  { value: 'symbol', label: 'Symbols', title: 'Functions as the binary has them' },
];

const SOURCE_METRICS = ['coverage', 'total_coverage', 'time_s', 'total_time_s', 'amount', 'total_amount', 'max_time_s', 'threads'];
const SYMBOL_METRICS = [
  'coverage',
  'self_coverage',
  'time_s',
  'amount',
  'max_time_s',
  'threads',
  'coverage_deviation',
  'time_deviation',
  'gflops',
];

/**
 * @param {Page} page
 * @param {List} hottest
 * @param {string} module
 */
function summary(page, { rows, total, labels = [] }, module) {
  const [first] = rows;
  const parts = rows.map((row, index) => ({
    label: labels[index],
    title: row.name ?? undefined,
    value: row.coverage,
    values: /** @type {[string, string][]} */ ([['Time', seconds(row.time_s)]]),
    href: page.href({ selected: row.key }),
    color: mainCategoryColor(row),
  }));
  const sentence = answer(
    module && `In ${module}, `,
    h('strong', { title: first.name }, labels[0]),
    known(first.coverage) ? [' takes ', strong(percent(first.coverage)), ' of the run'] : ' comes first',
    known(first.time_s) && ` (${seconds(first.time_s)})`,
    '.',
    known(first.coverage) && togetherText(parts, total, 'function'),
  );
  return [sentence, hottestBar('The hottest functions', parts)];
}

/**
 * @param {Page} page
 * @param {Row[]} hottest
 * @param {string} by
 * @returns {Column<Row>[]}
 */
function columns(page, hottest, by) {
  const { run, metrics } = page;
  /** @type {Column<Row>} */
  const name = {
    key: 'name',
    label: run.loop_count ? 'Function and loop' : 'Function',
    width: 380,
    csv: ['depth', 'kind', 'name', 'number', 'file', 'first_line', 'last_line'],
    cell: (row, width) =>
      row.kind === 'loop'
        ? [
            by === 'source' && row.file ? sourceLoopCell(run, row, page.state.q) : loopCell(run, row, page.state.q),
            row.function === null && row.name && textCell(shortName(row.name), row.name),
          ]
        : nameCell(row.name, width, { href: rowHref(run, row), search: page.state.q }),
  };
  const texts = withValues(hottest, ['module', ...(by === 'source' ? ['file', 'categories'] : ['categories', 'compile_options'])]);
  const figures = by === 'source' ? withValues(hottest, SOURCE_METRICS) : SYMBOL_METRICS;
  const shown = [...forThreadsOf(run, hottest, figures), ...texts];
  const figureColumns = rowColumns(metrics, [...run.metrics.functions, ...run.metrics.loops], shown, hottest);
  const labels = new Map([['amount', `Own ${run.unit}`], ['total_amount', `Total ${run.unit}`], ...(figures.includes('total_coverage') ? LABELS_BESIDE_TOTALS : [])]);
  return [name, ...figureColumns.map((column) => ({ ...column, label: labels.get(column.key) ?? column.label }))];
}

/** @param {Page} page */
function treeButtons(page) {
  if (!page.run.loop_count) return null;
  const inferred = 'The imported text does not indent its loops, so their nesting is worked out from their source lines.';
  const unknown = 'The imported loops are a flat list, so their nesting is not known.';
  return [
    button('Hot path', () => page.set({ open: 'hot', selected: '', sort: '' }), {
      title: 'Open the hottest nest of loops',
    }),
    button('Expand all', () => page.set({ open: 'all' })),
    button('Collapse', () => page.set({ open: 'none', selected: '' })),
    page.run.nesting === 'inferred' && badge('Nesting inferred', 'warning', inferred),
    page.run.nesting === 'unknown' && badge('Nesting unknown', 'warning', unknown),
  ];
}

/** @param {Page} page */
function onlyLoops({ run, state }) {
  return emptyState(
    'This run has loops but no functions',
    "Its report is a flat list of loops. The tree comes with ONE View's experiment folder, its HTML report, or its " +
      'Functions page.',
    linkButton('See the loops', href('loops', { run: run.id, selected: state.selected, module: state.module }), {
      kind: 'primary',
    }),
  );
}

/**
 * A link that selects a function shows the list that has it.
 * @param {Page} page
 */
function wayOf({ run, state }) {
  if (!run.stacks) return 'symbol';
  return state.by || { f: 'symbol', s: 'source' }[state.selected.charAt(0)] || (listsSource(run) ? 'source' : 'symbol');
}

/** @param {Page} page */
export async function render(page) {
  if (!page.run.function_count && page.run.nesting === 'unknown')
    return { element: h('div', { class: 'page fill' }, onlyLoops(page)) };
  const base = `/runs/${page.run.id}`;
  const by = wayOf(page);
  const usual = listsSource(page.run) ? 'source' : 'symbol';
  // The selection will move on, so the address must say it.
  if (by !== usual && !page.state.by) page.set({ by }, { replace: true });
  const sample = loadHottest(page, `${base}/functions`, { by });
  const hottestIn = (/** @type {string} */ module) => (module ? loadHottest(page, `${base}/functions`, { by, module }) : sample);
  const creating = createGrid(page, {
    label: 'Functions and loops',
    path: `${base}/tree`,
    query: () => ({ ...filterQuery(page), by, open: page.state.open }),
    columns: sample.then(({ rows }) => columns(page, rows, by)),
    defaultSort: '-coverage',
    locates: true,
    rowHref: (row) => rowHref(page.run, row),
    rowClass: (row) => `is-${row.kind}`,
    onToggle: (row) => toggleRow(page, row),
    describe: (row) => (row.kind === 'loop' ? `${rowLabel(row)} in ${row.name ?? regionsText(row)}` : row.name),
    empty: () => nothingMatches(page, 'functions or loops'),
  });
  const [grid, top, { rows: modules }] = await Promise.all([
    creating,
    moduleSummary(page, hottestIn, (hottest, module) => summary(page, hottest, module)),
    get(`${base}/modules`, { by }, page.signal),
  ]);
  const withSearch = () => ({ open: withoutClosed(page) });
  const filters = filterBar(page, 'Search functions and loops', modules, { withSearch });
  const choose = (/** @type {string} */ way) => page.set({ by: way === usual ? '' : way, selected: '', open: 'hot', sort: '', columns: [] });
  const ways = page.run.stacks && segmented('List', WAYS, by, choose);
  const tools = toolbar(ways, filters.controls, treeButtons(page), spacer(), columnPicker(grid), csvLink(grid));
  const nameless =
    !page.run.function_count && answer('This report names no functions, so its nests of loops are listed under one heading.');
  return {
    element: h('div', { class: 'page fill' }, nameless, top.element, tools, grid.element),
    update(/** @type {Set<string>} */ changed) {
      filters.show();
      return Promise.all([changed.has('module') && top.update(), grid.update(changed)]);
    },
  };
}
