/* The call tree's grid. */
import { button, linkButton } from '../../components/controls.js';
import { emptyState } from '../../components/states.js';
import { h } from '../../dom.js';
import { known, sourcePlace } from '../../format.js';
import { marked, metricColumn, placeCell, textCell } from '../../grid/cells.js';
import { createGrid } from '../../grid/grid.js';
import { toggleRow } from '../../grid/tree.js';
import { CALL_METRICS } from '../../row-lists/columns.js';
import { href } from '../../url.js';
import { zoomTo } from './graph.js';

/** @import { Column } from '../../grid/columns.js' */
/** @import { CallsPage } from '../calls.js' */
/** @import { CallRow, CallTree, CallTrees } from './tree.js' */

const BOTTOM_UP_HELP = 'The own time of the function at the top of this branch, when it was reached through these callers.';

/** @type {(page: CallsPage, row: CallRow) => string | null} */
const pageOf = ({ run }, { key }) => (key ? href('row', { run: run.id, key }) : null);

/**
 * @param {CallsPage} page
 * @param {CallRow} row
 */
function nameCell(page, row) {
  const link = pageOf(page, row);
  return [
    h(link ? 'a' : 'span', { class: 'clip', href: link, title: row.name }, marked(row.label, page.state.q)),
    row.inlined && row.kind === 'function' && h('span', { class: 'loop-place' }, 'inlined'),
  ];
}

/**
 * Bottom-up, every figure is own time, so there is one of each.
 * @param {CallsPage} page
 * @param {CallTree} tree
 * @returns {Column<CallRow>[]}
 */
function columns(page, { nodes }) {
  const isBottomUp = page.state.direction === 'up';
  const figures = CALL_METRICS.filter(({ key }) => (known(nodes[0].time_s) || !key.endsWith('_s')) && (!isBottomUp || key.startsWith('total_')))
    .map((metric) => (isBottomUp ? { ...metric, label: metric.label.replace('Total', 'Own'), help: BOTTOM_UP_HELP } : metric))
    .map((metric) => metricColumn(metric, (nodes[0].kind === 'run' && nodes[1] || nodes[0]).total_coverage))
    .map((column) => ({ ...column, cell: (/** @type {CallRow} */ row) => row.kind !== 'group' && column.cell(row, 0) }));
  const place = (/** @type {CallRow} */ { file, line }) => placeCell(sourcePlace({ file, first_line: line }), file);
  return [
    {
      key: 'label',
      label: isBottomUp ? 'Function and its callers' : 'Function and what it calls',
      width: 420,
      widest: 1100,
      cell: (row) => nameCell(page, row),
    },
    ...figures,
    { key: 'file', label: 'Source', width: 150, cell: place, hidden: !nodes.some(({ file }) => file) },
    { key: 'module', label: 'Module', width: 130, cell: (row) => textCell(row.module) },
  ];
}

/** @param {CallsPage} page */
function nothingFound(page) {
  const { run, state } = page;
  if (!state.q) return emptyState('No samples here', 'Choose another thread.');
  return emptyState(
    'No call in the graph matches',
    'Functions lists the smallest ones too.',
    button('Clear the search', () => page.set({ q: '' })),
    linkButton('Search Functions', href('functions', { run: run.id, by: 'source', q: state.q })),
  );
}

/**
 * @param {CallsPage} page
 * @param {CallTrees} trees
 */
export function callsGrid(page, trees) {
  return createGrid(page, {
    label: 'Calls',
    path: trees.path,
    source: (query) => trees.rows(query),
    query: () => ({ open: page.state.open, zoom: page.state.zoom, q: page.state.q }),
    columns: trees.current().then((tree) => columns(page, tree)),
    defaultSort: '-total_coverage',
    locates: true,
    rowKey: (row) => row.id,
    rowHref: (row) => pageOf(page, row),
    rowClass: (row) => `is-${row.kind}`,
    onToggle: (row) => toggleRow(page, { key: row.id, open: row.open }),
    describe: (row) => (row.kind === 'function' ? row.name : row.label),
    actions: (row) => row.kind !== 'group' && linkButton('Zoom in', zoomTo(page, row), { kind: 'quiet', icon: 'search' }),
    empty: () => nothingFound(page),
  });
}
