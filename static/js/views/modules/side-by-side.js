import { get } from '../../api.js';
import { stackedBarChart } from '../../charts/bars.js';
import { chartCard } from '../../charts/frame.js';
import { OTHER_COLOR, seriesColor } from '../../colors.js';
import { linkButton } from '../../components/controls.js';
import { answer, spacer, strong, toolbar } from '../../components/layout.js';
import { h } from '../../dom.js';
import { fixed, known, plural, seconds } from '../../format.js';
import { barCell, missingCell, numberCell } from '../../grid/cells.js';
import { createGrid } from '../../grid/grid.js';
import { csvLink } from '../../grid/tools.js';
import { moduleName } from '../../names.js';
import { href } from '../../url.js';
import { functionsHref } from './one-run.js';

/** @import { Column } from '../../grid/columns.js' */
/** @import { Page } from '../../view.js' */

/** @typedef {{key: string, name: string, time_s: (number | null)[], coverage: (number | null)[]}} ModuleRow */
/** @typedef {{id: number, name: string, profiled_s: number | null}} ComparedRun */

const CHARTED = 8;
const MOST_MODULES = 1000;

/** @param {ModuleRow} row */
const times = (row) => row.time_s.map((time) => time ?? 0);

/** @param {ModuleRow} row */
const spread = (row) => Math.max(...times(row)) - Math.min(...times(row));

/**
 * @param {ComparedRun[]} runs
 * @param {ModuleRow[]} rows
 */
function sentence(runs, rows) {
  const [widest] = [...rows].sort((a, b) => spread(b) - spread(a));
  if (!widest || !spread(widest))
    return answer(`No module's time differs between these ${plural(runs.length, 'run')}.`);
  /** @param {number} time */
  const where = (time) => [strong(time ? seconds(time) : 'nothing'), ` in ${runs[times(widest).indexOf(time)].name}`];
  return answer(
    strong(moduleName(widest.name)),
    ' differs most: from ',
    where(Math.min(...times(widest))),
    ' to ',
    where(Math.max(...times(widest))),
    '.',
  );
}

/**
 * @param {ComparedRun[]} runs
 * @param {ModuleRow[]} rows
 */
function picture(runs, rows) {
  const largest = [...rows].sort((a, b) => Math.max(...times(b)) - Math.max(...times(a))).slice(0, CHARTED);
  const bars = runs.map((run, at) => {
    const parts = largest.map((row, index) => ({
      label: moduleName(row.name),
      value: row.time_s[at],
      color: seriesColor(index),
      href: functionsHref(run.id, row.name),
    }));
    const rest = (run.profiled_s ?? 0) - largest.reduce((sum, row) => sum + times(row)[at], 0);
    return {
      label: run.name,
      href: href('modules', { run: run.id }),
      parts: [...parts, { label: 'The rest', value: rest, color: OTHER_COLOR }],
    };
  });
  const title = 'Time by module';
  return chartCard({ title }, stackedBarChart({ label: title, axis: { label: 'Time', unit: 's' }, bars }));
}

/**
 * @param {ComparedRun} run
 * @param {number} at
 * @returns {Column<ModuleRow>[]}
 */
function runColumns(run, at) {
  const shared = { group: run.name, groupId: String(at), numeric: true, sort: /** @type {const} */ (false) };
  /** @param {ModuleRow} row */
  const time = ({ name, time_s: { [at]: value } }) =>
    known(value)
      ? h('a', { href: functionsHref(run.id, name), title: 'See its functions' }, fixed(value))
      : missingCell();
  /** @param {ModuleRow} row */
  const share = ({ coverage: { [at]: value } }) => barCell(numberCell(value), known(value) ? value / 100 : null);
  return [
    { ...shared, key: 'time_s', label: 'Time', unit: 's', width: 72, cell: time },
    { ...shared, key: 'coverage', label: 'Coverage', unit: '%', width: 96, cell: share },
  ];
}

/**
 * Modules are matched by their exact names, so that each figure leads to that module's functions.
 * @param {Page<any>} page
 * @param {string[]} ids
 */
export async function renderSideBySide(page, ids) {
  const query = { runs: ids, by: 'module', pairing: 'exact', basis: 'share' };
  const { runs, rows } = await get('/compare', { ...query, limit: MOST_MODULES }, page.signal);
  /** @type {Column<ModuleRow>} */
  const name = {
    key: 'name',
    label: 'Module',
    width: 240,
    cell: (row) => h('span', { class: 'clip' }, moduleName(row.name)),
  };
  const grid = await createGrid(page, {
    label: 'Modules side by side',
    noun: 'module',
    path: '/compare',
    query: () => query,
    columns: [name, ...runs.flatMap(runColumns)],
  });
  const paired = linkButton('Compare', href('compare', { runs: ids, by: 'module' }), {
    icon: 'compare',
    title: 'Pair renamed executables and library versions, and show the changes',
  });
  const head = toolbar(h('h1', null, 'Modules side by side'), spacer(), paired, csvLink(grid));
  return {
    element: h('div', { class: 'page fill' }, head, sentence(runs, rows), picture(runs, rows), grid.element),
    update: grid.update.bind(grid),
  };
}
