import { get } from '../../api.js';
import { stackedBarChart } from '../../charts/bars.js';
import { chartCard } from '../../charts/frame.js';
import { OTHER_COLOR, seriesColor } from '../../colors.js';
import { linkButton } from '../../components/controls.js';
import { answer, spacer, strong, toolbar } from '../../components/layout.js';
import { h } from '../../dom.js';
import { fixed, known, plural, withUnit } from '../../format.js';
import { barCell, missingCell, numberCell } from '../../grid/cells.js';
import { createGrid } from '../../grid/grid.js';
import { csvLink } from '../../grid/tools.js';
import { moduleName } from '../../names.js';
import { href } from '../../url.js';
import { sumOf } from '../rows/summary.js';
import { functionsHref } from './one-run.js';

/** @import { Column } from '../../grid/columns.js' */
/** @import { Page } from '../../view.js' */

/** @typedef {{key: string, name: string, time_s: (number | null)[], coverage: (number | null)[]}} ModuleRow */
/** @typedef {{id: number, name: string, profiled_s: number | null}} ComparedRun */

const CHARTED = 8;
const MOST_MODULES = 1000;

/** @typedef {{runs: ComparedRun[], rows: ModuleRow[], unit: 's' | '%'}} Comparison in percent if a run has no times */

/**
 * Each module's figure in each run, where one that a run lacks counts as 0.
 * @param {Comparison} comparison
 */
function amounts({ rows, unit }) {
  return rows.map((row) => {
    const values = (unit === 's' ? row.time_s : row.coverage).map((value) => value ?? 0);
    return { name: row.name, values, least: Math.min(...values), most: Math.max(...values) };
  });
}

/** @param {Comparison} comparison */
function sentence(comparison) {
  const { runs, unit } = comparison;
  const [widest] = amounts(comparison).sort((a, b) => b.most - b.least - (a.most - a.least));
  if (!widest || widest.most === widest.least)
    return answer(`No module differs between these ${plural(runs.length, 'run')}.`);
  /** @param {number} value */
  const where = (value) => [
    strong(value ? withUnit(value, unit) : 'nothing'),
    ` in ${runs[widest.values.indexOf(value)].name}`,
  ];
  return answer(
    strong(moduleName(widest.name)),
    ' differs most: from ',
    where(widest.least),
    ' to ',
    where(widest.most),
    '.',
  );
}

/** @param {Comparison} comparison */
function picture(comparison) {
  const { runs, unit } = comparison;
  const largest = amounts(comparison)
    .sort((a, b) => b.most - a.most)
    .slice(0, CHARTED);
  const bars = runs.map((run, at) => {
    const parts = largest.map(({ name, values }, index) => ({
      label: moduleName(name),
      value: values[at],
      color: seriesColor(index),
      href: functionsHref(run.id, name),
    }));
    const rest = (unit === 's' ? (run.profiled_s ?? 0) : 100) - sumOf(parts);
    return {
      label: run.name,
      href: href('modules', { run: run.id }),
      parts: [...parts, { label: 'The rest', value: rest, color: OTHER_COLOR }],
    };
  });
  const legend = bars[0].parts.map(({ label, color }) => ({ label, color }));
  const axis = { label: unit === 's' ? 'Time' : 'Coverage', unit };
  const title = `${axis.label} by module`;
  return chartCard({ title }, stackedBarChart({ label: title, axis, bars, legend }));
}

/**
 * @param {ComparedRun} run
 * @param {number} at
 * @returns {Column<ModuleRow>[]}
 */
function runColumns(run, at) {
  const shared = { group: run.name, groupId: String(at), numeric: true };
  /** @param {ModuleRow} row */
  const time = ({ name, time_s: { [at]: value } }) =>
    known(value)
      ? h('a', { href: functionsHref(run.id, name), title: 'See its functions' }, fixed(value))
      : missingCell();
  /** @param {ModuleRow} row */
  const share = ({ coverage: { [at]: value } }) => barCell(numberCell(value), known(value) ? value / 100 : null);
  return [
    { ...shared, key: 'time_s', sort: `time_s:${run.id}`, label: 'Time', unit: 's', width: 72, cell: time },
    { ...shared, key: 'coverage', sort: `coverage:${run.id}`, label: 'Coverage', unit: '%', width: 96, cell: share },
  ];
}

/**
 * Modules are matched by their exact names, so that each figure leads to that module's functions.
 * @param {Page<any>} page
 * @param {string[]} ids
 */
export async function renderSideBySide(page, ids) {
  const query = { runs: ids, by: 'module', pairing: 'exact', basis: 'share' };
  /** @type {Comparison} */
  const comparison = await get('/compare', { ...query, limit: MOST_MODULES }, page.signal);
  /** @type {Column<ModuleRow>} */
  const name = {
    key: 'name',
    label: 'Module',
    width: 220,
    widest: 360,
    cell: (row) => h('span', { class: 'clip' }, moduleName(row.name)),
  };
  const largestFirst = `-coverage:${comparison.runs[0].id}`;
  const grid = await createGrid(page, {
    label: 'Modules side by side',
    noun: 'module',
    path: '/compare',
    query: () => ({ ...query, sort: largestFirst }),
    columns: [name, ...comparison.runs.flatMap(runColumns)],
    defaultSort: largestFirst,
    locates: true,
  });
  const paired = linkButton('Compare', href('compare', { runs: ids, by: 'module' }), {
    icon: 'compare',
    title: 'Pair renamed executables and library versions, and show the changes',
  });
  const head = toolbar(h('h1', null, 'Modules side by side'), spacer(), paired, csvLink(grid));
  return {
    element: h('div', { class: 'page fill' }, head, sentence(comparison), picture(comparison), grid.element),
    update: grid.update.bind(grid),
  };
}
