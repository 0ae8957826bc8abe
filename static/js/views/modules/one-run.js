import { get } from '../../api.js';
import { barChart } from '../../charts/bars.js';
import { chartCard } from '../../charts/frame.js';
import { linkButton } from '../../components/controls.js';
import { answer, spacer, strong, toolbar } from '../../components/layout.js';
import { emptyState } from '../../components/states.js';
import { h } from '../../dom.js';
import { count, known, percent, seconds } from '../../format.js';
import { metricColumn, numberCell } from '../../grid/cells.js';
import { createGrid } from '../../grid/grid.js';
import { csvLink } from '../../grid/tools.js';
import { moduleName } from '../../names.js';
import { href, saved } from '../../url.js';

/** @import { Column } from '../../grid/columns.js' */
/** @import { RunPage } from '../../view.js' */
/** @import { Module } from '../../row-lists/filters.js' */

const CHARTED = 8;

/** @type {(run: number, module: string) => string} */
export const functionsHref = (run, module) => href('functions', { run, module });

/** @param {Module[]} modules */
function sentence([first, second]) {
  return answer(
    strong(moduleName(first.name)),
    [' takes ', strong(percent(first.coverage)), ' of the run'],
    known(first.time_s) && ` (${seconds(first.time_s)})`,
    second && `, and ${moduleName(second.name)} ${percent(second.coverage)}`,
    '.',
  );
}

/**
 * @param {number} run
 * @param {Module[]} modules
 */
function picture(run, modules) {
  const timed = known(modules[0].time_s);
  const bars = modules.slice(0, CHARTED).map((module) => ({
    label: moduleName(module.name),
    value: timed ? module.time_s : module.coverage,
    values: /** @type {[string, string][]} */ (timed ? [['Coverage', percent(module.coverage)]] : []),
    href: functionsHref(run, module.name),
  }));
  const title = modules.length > CHARTED ? `The ${CHARTED} largest modules` : 'Time by module';
  const axis = timed ? { label: 'Time', unit: 's' } : { label: 'Coverage', unit: '%' };
  return chartCard({ title }, barChart({ label: title, axis, bars }));
}

/**
 * @param {RunPage<any>} page
 * @returns {Column<Module>[]}
 */
function columns({ run, metrics }) {
  /** @type {(key: 'functions' | 'loops', label: string) => Column<Module>} */
  const counted = (key, label) => ({
    key,
    label,
    help: `How many of its ${key} the report lists.`,
    numeric: true,
    width: 90,
    cell: (module) => numberCell(module[key], count),
  });
  return [
    {
      key: 'name',
      label: 'Module',
      width: 260,
      widest: 440,
      cell: ({ name }) => h('a', { class: 'clip', href: functionsHref(run.id, name), title: name }, moduleName(name)),
    },
    ...[...metrics.values()]
      .filter(({ key }) => key === 'coverage' || key === 'time_s')
      .map((metric) => metricColumn(metric)),
    counted('functions', 'Functions'),
    counted('loops', 'Loops'),
  ];
}

/** @param {RunPage<any>} page */
export async function renderOneRun(page) {
  const { run } = page;
  const path = `/runs/${run.id}/modules`;
  /** @type {{rows: Module[]}} */
  const { rows } = await get(path, { limit: CHARTED + 1 }, page.signal);
  if (!rows.some((module) => module.name && known(module.coverage))) {
    const advice =
      "Modules are summed from functions. Import ONE View's Functions page, or a table with a Module column.";
    return { element: h('div', { class: 'page fill' }, emptyState('This run has no times by module', advice)) };
  }
  const grid = await createGrid(page, {
    label: 'Modules',
    noun: 'module',
    path,
    query: () => ({}),
    columns: columns(page),
    defaultSort: '-coverage',
    rowKey: (module) => module.name,
    rowHref: (module) => functionsHref(run.id, module.name),
  });
  const beside = !saved && linkButton('Beside other runs…', href('runs', { project: run.project, ticked: run.id }));
  const head = toolbar(sentence(rows), spacer(), beside, csvLink(grid));
  return {
    element: h('div', { class: 'page fill' }, head, picture(run.id, rows), grid.element),
    update: grid.update.bind(grid),
  };
}
