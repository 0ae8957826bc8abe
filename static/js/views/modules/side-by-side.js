import { get } from '../../api.js';
import { stackedBarChart } from '../../charts/bars.js';
import { chartCard } from '../../charts/frame.js';
import { OTHER_COLOR, seriesColor } from '../../colors.js';
import { linkButton } from '../../components/controls.js';
import { answer, spacer, toolbar } from '../../components/layout.js';
import { h } from '../../dom.js';
import { known } from '../../format.js';
import { barCell, missingCell, numberCell } from '../../grid/cells.js';
import { createGrid } from '../../grid/grid.js';
import { csvLink } from '../../grid/tools.js';
import { measureOf } from '../../measures.js';
import { moduleName } from '../../names.js';
import { href } from '../../url.js';
import { sumOf } from '../../row-lists/summary.js';
import { functionsHref } from './one-run.js';

/** @import { Column } from '../../grid/columns.js' */
/** @import { Page } from '../../view.js' */

/** @typedef {{key: string, name: string, reason: string | null, time_s: (number | null)[], coverage: (number | null)[]}} ModuleRow */
/** @typedef {{id: number, name: string, profiled_s: number | null}} ComparedRun */

const CHARTED = 8;
const MOST_MODULES = 200;

/** @typedef {{runs: ComparedRun[], rows: ModuleRow[], unit: string, sentence: string}} Comparison */
/** @typedef {(row: ModuleRow, at: number) => string} Addresses of a module's functions in a run */

/**
 * Each module's figure in each run, where one that a run lacks counts as 0.
 * @param {Comparison} comparison
 */
function amounts({ rows, unit }) {
  return rows.map((row) => {
    const values = row[measureOf({ unit }).value].map((value) => value ?? 0);
    return { row, values, most: Math.max(...values) };
  });
}

/**
 * @param {Comparison} comparison
 * @param {Addresses} addressOf
 */
function picture(comparison, addressOf) {
  const { runs } = comparison;
  const { total, label, unit, tick } = measureOf(comparison);
  const largest = amounts(comparison)
    .sort((a, b) => b.most - a.most)
    .slice(0, CHARTED);
  const bars = runs.map((run, at) => {
    const parts = largest.map(({ row, values }, index) => ({
      label: moduleName(row.name),
      value: values[at],
      color: seriesColor(index),
      href: addressOf(row, at),
    }));
    const rest = (run[total] ?? 100) - sumOf(parts);
    return {
      label: run.name,
      href: href('modules', { run: run.id }),
      parts: [...parts, { label: 'The rest', value: rest, color: OTHER_COLOR }],
    };
  });
  const legend = bars[0].parts.map(({ label, color }) => ({ label, color }));
  const axis = { label, unit, tick };
  const title = `${axis.label} by module`;
  return chartCard({ title }, stackedBarChart({ label: title, axis, format: tick, bars, legend }));
}

/**
 * @param {Comparison} comparison
 * @param {ComparedRun} run
 * @param {number} at
 * @param {Addresses} addressOf
 * @returns {Column<ModuleRow>[]}
 */
function runColumns(comparison, run, at, addressOf) {
  const { value: key, label, unit, bare } = measureOf(comparison);
  const shared = { group: run.name, groupId: String(at), numeric: true };
  /** @param {ModuleRow} row */
  const time = (row) =>
    known(row[key][at])
      ? h('a', { href: addressOf(row, at), title: 'See its functions' }, bare(row[key][at]))
      : missingCell();
  /** @param {ModuleRow} row */
  const share = ({ coverage: { [at]: value } }) => barCell(numberCell(value), known(value) ? value / 100 : null);
  return [
    ...(unit === '%' ? [] : [{ ...shared, key, sort: `${key}:${run.id}`, label, unit, width: unit ? 72 : 104, cell: time }]),
    { ...shared, key: 'coverage', sort: `coverage:${run.id}`, label: 'Coverage', unit: '%', width: 96, cell: share },
  ];
}

/**
 * Each run's own name for the rows of renamed executables and of a library's versions, by the row's key.
 * @param {Page<any>} page
 * @param {import('../../url.js').Query} query
 * @param {ModuleRow[]} rows
 */
async function loadOwnNames(page, query, rows) {
  /** @type {{key: string, members: {module: string}[][]}[]} */
  const renamed = await Promise.all(
    rows.filter((row) => row.reason).map((row) => get(`/compare/rows/${row.key}`, query, page.signal)),
  );
  return new Map(renamed.map(({ key, members }) => [key, members.map(([largest]) => largest?.module)]));
}

/**
 * @param {Map<string, (string | undefined)[]>} ownNames
 * @returns {Column<ModuleRow>}
 */
function nameColumn(ownNames) {
  /** @param {ModuleRow} row */
  const cell = ({ key, name }) => {
    const others = [...new Set(ownNames.get(key))].filter((own) => own && own !== name).join(', ');
    const title = [name, others].filter(Boolean).join(', ');
    return h('span', { class: 'clip', title }, moduleName(name), others && h('span', { class: 'faint' }, ' ', others));
  };
  return { key: 'name', label: 'Module', width: 220, cell };
}

/**
 * @param {Page<any>} page
 * @param {string[]} ids
 */
export async function renderSideBySide(page, ids) {
  const query = { runs: ids, by: 'module', basis: 'share' };
  /** @type {Comparison} */
  const comparison = await get('/compare', { ...query, limit: MOST_MODULES }, page.signal);
  const ownNames = await loadOwnNames(page, query, comparison.rows);
  /** @type {Addresses} */
  const addressOf = (row, at) => functionsHref(comparison.runs[at].id, ownNames.get(row.key)?.[at] ?? row.name);
  const largestFirst = `-coverage:${comparison.runs[0].id}`;
  const grid = await createGrid(page, {
    label: 'Modules side by side',
    noun: 'module',
    path: '/compare',
    query: () => ({ ...query, sort: largestFirst }),
    columns: [nameColumn(ownNames), ...comparison.runs.flatMap((run, at) => runColumns(comparison, run, at, addressOf))],
    defaultSort: largestFirst,
    locates: true,
  });
  const compare = linkButton('Compare', href('compare', { runs: ids, by: 'module' }), {
    icon: 'compare',
    title: 'Show the changes from the first run',
  });
  const head = toolbar(h('h1', null, 'Modules side by side'), spacer(), compare, csvLink(grid));
  return {
    element: h(
      'div',
      { class: 'page fill' },
      head,
      answer(comparison.sentence),
      picture(comparison, addressOf),
      grid.element,
    ),
    update: grid.update.bind(grid),
  };
}
