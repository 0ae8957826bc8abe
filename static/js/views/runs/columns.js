import { compareAll } from '../../components/compare-link.js';
import { button } from '../../components/controls.js';
import { icon } from '../../components/icons.js';
import { restoreRuns, runMenu } from '../../components/run-actions.js';
import { h } from '../../dom.js';
import { amount, count, dateTime, fixed, known } from '../../format.js';
import { barCell, fittedWidth, marked, numberCell, textCell } from '../../grid/cells.js';
import { href } from '../../url.js';

/** @import { Column } from '../../grid/columns.js' */
/** @import { RunSummary, RunText } from '../../types.js' */
/** @import { Page } from '../runs.js' */
/** @import { Ticks } from './ticks.js' */

/** Below this, fewer columns show by default, so that each run's menu stays in sight. */
const NARROW_WINDOW = 1200;

/** @param {RunSummary} run */
export const runHref = (run) => (run.deleted_at ? null : href('overview', { run: run.id }));

/**
 * @param {Page} page
 * @param {Ticks} ticks
 * @returns {Column<RunSummary>}
 */
function nameColumn(page, ticks) {
  /** @type {(tag: string) => HTMLElement} */
  const tagLink = (tag) => h('a', { class: 'badge', href: page.href({ tag }) }, tag);
  return {
    key: 'name',
    label: 'Run',
    width: 260,
    csv: ['id', 'name', 'tags'],
    cell: (run) => [
      ticks.box(run),
      h(
        run.deleted_at ? 'span' : 'a',
        { class: 'clip run-name', href: runHref(run), title: run.name },
        marked(run.name, page.state.q),
      ),
      run.warnings.length > 0 && h('span', { class: 'run-warned', title: run.warnings.join('\n') }, icon('warning')),
      h(
        'span',
        { class: 'clip run-labels' },
        run.tags.map(tagLink),
        h('span', { class: 'run-notes faint', title: run.notes }, run.notes),
      ),
    ],
  };
}

/**
 * @param {Page} page
 * @returns {Column<RunSummary>}
 */
function actionsColumn({ session, reload, state }) {
  /** @param {RunSummary} run */
  const restore = ({ id, name }) =>
    session.can_edit && button('Restore', () => restoreRuns([id]), { kind: 'quiet', title: `Restore ${name}` });
  /** @param {RunSummary} run */
  const actions = (run) => [
    run.report_runs > 1 &&
      button(`Compare ${count(run.report_runs)} runs`, () => compareAll({ report: run.report }, session), {
        kind: 'quiet',
        title: 'Compare all the runs of the report that this one came in',
      }),
    h('span', { class: 'spacer' }),
    runMenu(run, session, { onChange: reload, onDelete: reload }),
  ];
  const shared = { key: 'report', pickerLabel: 'Actions', sort: /** @type {const} */ (false) };
  return state.trash
    ? { ...shared, label: 'Actions', width: 90, cell: restore }
    : { ...shared, label: 'Its report', width: 160, cell: actions };
}

/** @type {(key: RunText, label: string, width: number) => Column<RunSummary>} */
const textColumn = (key, label, width) => ({ key, label, width, hidden: true, cell: (run) => textCell(run[key]) });

/** @type {(key: 'threads' | 'processes' | 'function_count' | 'loop_count', label: string) => Column<RunSummary>} */
const countColumn = (key, label) => ({
  key,
  label,
  width: 76,
  numeric: true,
  cell: (run) => numberCell(run[key], count),
});

/**
 * @param {Page} page
 * @param {Ticks} ticks
 * @param {{projects: {name: string}[], longest?: RunSummary}} found the longest run fills a bar
 * @returns {Column<RunSummary>[]}
 */
export function runColumns(page, ticks, found) {
  const names = found.projects.map((project) => project.name);
  const longest = found.longest?.profiled_s;
  const { state } = page;
  const narrow = innerWidth < NARROW_WINDOW;
  return [
    nameColumn(page, ticks),
    { ...textColumn('project', 'Project', fittedWidth(names, 90, 190)), hidden: Boolean(state.project) },
    {
      key: 'profiled_s',
      label: 'Profiled time',
      unit: 's',
      help: "The time of the run's longest thread.",
      numeric: true,
      width: state.project ? 160 : 120,
      cell: ({ profiled_s: time, profiled_inferred: inferred, amount: counted, unit }) =>
        unit ? textCell(amount(counted, unit), amount(counted, unit)) : barCell(
          [inferred && h('span', { class: 'faint', title: 'Inferred from the rows' }, '≈ '), numberCell(time)],
          known(time) && longest ? time / longest : null,
        ),
    },
    {
      key: 'wall_s',
      label: 'Wall time',
      unit: 's',
      numeric: true,
      width: 90,
      hidden: true,
      cell: (run) => numberCell(run.wall_s, fixed),
    },
    countColumn('threads', 'Threads'),
    { ...countColumn('processes', 'Processes'), hidden: true },
    { ...countColumn('function_count', 'Functions'), hidden: true },
    { ...countColumn('loop_count', 'Loops'), hidden: narrow },
    textColumn('host', 'Host', 120),
    textColumn('compiler', 'Compiler', 200),
    textColumn('commit_id', 'Commit', 100),
    textColumn('branch', 'Branch', 100),
    {
      key: 'date',
      label: 'Measured',
      width: 104,
      hidden: narrow && !state.project,
      cell: (run) => textCell(run.date?.slice(0, 10), dateTime(run.date)),
    },
    {
      key: 'imported_at',
      label: 'Imported',
      width: 144,
      hidden: true,
      cell: (run) => textCell(dateTime(run.imported_at)),
    },
    actionsColumn(page),
  ];
}
