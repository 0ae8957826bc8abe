/* The compared rows, with their filters. */
import { button, labelled, searchBox, segmented, select } from '../../components/controls.js';
import { spacer, toolbar } from '../../components/layout.js';
import { emptyState } from '../../components/states.js';
import { classes, fill, h } from '../../dom.js';
import { known, sourcePlace } from '../../format.js';
import { fittedWidth, marked, nameCell, textCell } from '../../grid/cells.js';
import { createGrid } from '../../grid/grid.js';
import { columnPicker, csvLink } from '../../grid/tools.js';
import { toggleRow } from '../../grid/tree.js';
import { measureOf } from '../../measures.js';
import { loopName, moduleName } from '../../names.js';
import { saved } from '../../url.js';
import { causeColumns, figureColumns } from './columns.js';
import { basisBadge, labelOf, otherStory, statusBadge } from './figures.js';
import { canCorrect, correctionsMenu, joinControls } from './joins.js';
import { focusSelect } from './settings.js';
import { comparisonQuery, lineHref } from './state.js';

/** @import { Column } from '../../grid/columns.js' */
/** @import { Run } from '../../types.js' */
/** @import { ComparedRow, Comparison, Page } from './types.js' */

const ONLY = [
  { value: '', label: 'All' },
  { value: 'slower', label: 'Slower' },
  { value: 'faster', label: 'Faster' },
  { value: 'unpaired', label: 'Unpaired', title: 'Rows that some run lacks' },
];
const NO_FILTERS = { q: '', module: '', only: '', function: '' };
const PLACE_WIDTH = 190;
const MANY_RUNS = 10;
const SHORT_PAGE_ROWS = 40;

/** @param {Comparison} comparison */
const isOfCode = ({ by }) => by === 'function' || by === 'loop';

/** @param {Comparison} comparison */
const hasModules = (comparison) => isOfCode(comparison) && comparison.modules.some(Boolean);

/** @type {(comparison: Comparison, ends: Run[]) => boolean} */
const opensIntoLoops = ({ by, time }, ends) => by === 'function' && time === 'own' && ends.some((run) => run.loop_count > 0);

/**
 * The metrics that the baseline or the focus has. Loops are compared by their own figures, under the plain keys.
 * @param {Page} page
 * @param {Comparison} comparison
 * @param {Run[]} ends
 */
function metricsOf(page, comparison, ends) {
  const keys = new Set(ends.flatMap(({ metrics }) => [...(comparison.by === 'loop' ? [] : metrics.functions), ...(isOfCode(comparison) ? metrics.loops : [])]));
  const offered = new Set([...keys].map((key) => key.replace(/^self_/, '')));
  for (const shown of ['time_s', measureOf(comparison).value]) offered.delete(shown);
  return [...page.metrics.values()].filter(
    ({ key }) => offered.has(key) && (!saved || comparison.rows.some((row) => key in row)) && (isOfCode(comparison) || key === 'coverage'),
  );
}

/** @type {(page: Page, row: ComparedRow) => void} */
function tick(page, { key, loop }) {
  if (loop) return;
  const ticked = new Set(page.state.ticked);
  if (!ticked.delete(key)) ticked.add(key);
  page.set({ ticked: [...ticked] }, { replace: true });
}

/**
 * @param {Page} page
 * @param {Comparison} comparison
 * @returns {Column<ComparedRow>}
 */
function nameColumn(page, comparison) {
  const { by, runs } = comparison;
  /** @type {Column<ComparedRow>['cell']} */
  const cell = (row, width) => {
    const { q: search, ticked } = page.state;
    const href = lineHref(page, row);
    const box = { type: 'checkbox', checked: ticked.includes(row.key), title: 'Tick rows to join them' };
    const place = (row.loop || by === 'loop') && (sourcePlace(row) || loopName(row));
    const name = by === 'module' ? moduleName(row.name) : row.loop ? '' : row.name;
    return [
      canCorrect(page, comparison) && !row.loop && h('input', { ...box, 'aria-label': `Tick ${labelOf(by, row)}`, onchange: () => tick(page, row) }),
      place && h('a', { href, title: row.file }, marked(place, search)),
      // Loops of one nest often have the same lines.
      place && row.file && known(row.number) && h('span', { class: 'faint' }, loopName(row).toLowerCase()),
      place ? name && nameCell(name, width - PLACE_WIDTH, { search }) : nameCell(name, width, { href, search }),
      runs.length > 2 && row.status.includes('new') && statusBadge('new'),
      basisBadge(comparison, row),
    ];
  };
  const csv = by === 'loop' ? ['name', 'file', 'first_line', 'last_line'] : ['name'];
  return { key: 'name', label: by[0].toUpperCase() + by.slice(1), width: by === 'loop' ? 340 : 280, csv, cell };
}

/**
 * @param {Comparison} comparison
 * @returns {Column<ComparedRow>[]}
 */
function aboutColumns(comparison) {
  /** @param {'module' | 'reason'} key */
  const widthOf = (key) =>
    fittedWidth(
      comparison.rows.map((row) => row[key]),
      112,
      200,
    );
  /** @type {Column<ComparedRow>} */
  const module = { key: 'module', label: 'Module', width: widthOf('module'), cell: (row) => textCell(row.module) };
  /** @type {Column<ComparedRow>} */
  const reason = {
    key: 'reason',
    label: 'Paired by',
    help: 'Why differently named code is one row. Open the row for its members.',
    width: widthOf('reason'),
    sort: false,
    hidden: !comparison.rows.some((row) => row.reason),
    cell: (row) => textCell(row.reason),
  };
  const hasReasons = comparison.pairing === 'source' && comparison.by !== 'category';
  return [...(hasModules(comparison) ? [module] : []), ...(hasReasons ? [reason] : [])];
}

/**
 * @param {Page} page
 * @param {Comparison} comparison
 * @param {boolean} isTree
 */
function filterControls(page, comparison, isTree) {
  const { module, only, sort, open, function: owner } = page.state;
  const modules = [...new Set(['', ...comparison.modules, module])].map((value) => ({
    value,
    label: value || 'All modules',
  }));
  const inRun = (only === 'slower' || only === 'faster') && focusSelect(page, comparison, 'Run to filter by');
  return [
    hasModules(comparison) && select('Module', modules, module, (name) => page.set({ module: name })),
    comparison.runs.length > 1 && segmented('Show only', ONLY, only, (value) => page.set({ only: value })),
    inRun && labelled('in', inRun),
    owner &&
      button('One function’s loops', () => page.set({ function: '' }), { icon: 'close', title: 'Show all loops' }),
    isTree &&
      (open === 'none'
        ? button('Expand all', () => page.set({ open: 'all' }), { title: 'Show each function’s loops' })
        : button('Collapse', () => page.set({ open: 'none', selected: '' }))),
    sort && button('Largest change first', () => page.set({ sort: '' }), { kind: 'quiet' }),
    spacer(),
    ...(canCorrect(page, comparison) ? joinControls(page) : []),
    !saved && correctionsMenu(page, comparison),
  ];
}

/**
 * @param {Page} page
 * @param {Comparison} comparison
 */
function nothingToShow(page, { rows, by }) {
  if (rows.length)
    return emptyState(
      'No rows match',
      'Shorten the search, or clear the filters.',
      button('Clear the filters', () => page.set(NO_FILTERS)),
    );
  const advice = 'Their reports do not hold any. A compare page and a plain table list functions only.';
  return emptyState(`These runs have no ${by === 'category' ? 'categorie' : by}s to compare`, advice);
}

/**
 * @param {Page} page
 * @param {Comparison} comparison
 * @param {Run[]} ends the baseline's run and the focus column's
 */
export async function createTable(page, comparison, ends) {
  const { by, focus } = comparison;
  const metrics = metricsOf(page, comparison, ends);
  const isTree = opensIntoLoops(comparison, ends);
  const query = () => {
    const { q, module, only, function: owner, columns, open } = page.state;
    const picked = metrics.map(({ key }) => key).filter((key) => columns.includes(key));
    return { ...comparisonQuery(page), q, module, only, function: owner, metrics: picked, open: isTree ? open : null };
  };
  const grid = await createGrid(page, {
    label: 'Compared rows',
    path: '/compare',
    query,
    columns: [nameColumn(page, comparison), ...figureColumns(comparison, metrics), ...causeColumns(comparison, by === 'loop' || isTree), ...aboutColumns(comparison)],
    defaultSort: '-change',
    pageRows: comparison.runs.length > MANY_RUNS ? SHORT_PAGE_ROWS : undefined,
    locates: true,
    rowHref: (row) => lineHref(page, row),
    onToggle: isTree ? (row) => toggleRow(page, row) : undefined,
    onTick: canCorrect(page, comparison) ? (row) => tick(page, row) : undefined,
    describe: (row) =>
      [otherStory(comparison, row, focus), by === 'loop' || row.loop ? labelOf('loop', row, Infinity) : row.name]
        .filter(Boolean)
        .join(' '),
    empty: () => nothingToShow(page, comparison),
  });
  const search = searchBox('Search rows', page.state.q, (q) => page.set({ q }, { replace: Boolean(page.state.q) }));
  const filters = h('span', { class: 'toolbar spacer' });
  const show = () => {
    const active = document.activeElement;
    const focused = active instanceof HTMLElement && filters.contains(active) && active.dataset.focus;
    search.show(page.state.q);
    fill(filters, filterControls(page, comparison, isTree));
    grid.element.className = classes('grid', page.state.ticked.length > 0 && 'ticking');
    const successor = focused && filters.querySelector(`[data-focus="${CSS.escape(focused)}"]`);
    if (focused) (successor instanceof HTMLElement ? successor : grid.viewport.element).focus();
  };
  show();
  return {
    elements: [toolbar(search, filters, columnPicker(grid), csvLink(grid)), grid.element],
    update(/** @type {Set<string>} */ changed) {
      show();
      if (changed.has('ticked')) grid.redraw();
      return grid.update(changed);
    },
  };
}
