/* A project's runs over time: the total or one function, with its steps marked. */
import { get } from '../api.js';
import { linkButton } from '../components/controls.js';
import { answer, badge, functionName, strong } from '../components/layout.js';
import { emptyState } from '../components/states.js';
import { h } from '../dom.js';
import { amount, count, dateTime, known, percent, plural, seconds } from '../format.js';
import { figureColumn, textCell } from '../grid/cells.js';
import { GRID_PARAMS, createGrid } from '../grid/grid.js';
import { measureOf } from '../measures.js';
import { choice, href, number, text } from '../url.js';
import { WINDOWS, controls } from './history/controls.js';
import { changeText, entryHref, shortCommit, timeline } from './history/timeline.js';

/** @import { Column } from '../grid/columns.js' */

/**
 * @typedef {{id: number, number: number, name: string, date: string, dated: boolean, confirmed: boolean}
 *   & Record<'commit_id' | 'branch' | 'differs_in', string | null> & {step: 'faster' | 'slower' | null}
 *   & Record<'threads' | 'time_s' | 'level_s' | 'previous' | 'delta_s' | 'change_percent', number | null>
 *   & {level_amount?: number | null}} Entry
 * @typedef {{
 *   rows: Entry[], total: number, branches: string[], function: {name: string, basis: string} | null,
 *   drift: Record<string, number> | null, unit: string, units: string[],
 * }} History
 * @typedef {import('../view.js').Page<typeof params>} HistoryPage
 */

export const styles = ['css/series.css'];
export const params = {
  ...GRID_PARAMS,
  project: text(),
  branch: text(),
  q: text(),
  function: text(),
  unit: text(),
  basis: choice(['auto', 'share', 'longest']),
  show: choice(WINDOWS),
  back: number(),
};

/**
 * @param {History} history
 * @param {Entry} entry
 */
function stepSentence(history, entry) {
  const { delta, format } = measureOf(history);
  const size = known(entry.change_percent) ? percent(Math.abs(entry.change_percent), 0) : format(Math.abs(entry[delta] ?? 0));
  const [less, noun] = history.unit === 's' ? ['less', 'time'] : ['fewer', history.unit];
  const change = `${size} ${entry.step === 'slower' ? 'more' : less} ${noun}`;
  return [
    ' The last step is ',
    h('a', { href: entryHref(history, entry) }, entry.name),
    entry.commit_id && ` (${shortCommit(entry)})`,
    ', with ',
    h('strong', { class: entry.step }, change),
    ' than the run before',
    entry.differs_in && `, from which it differs in ${entry.differs_in}`,
    entry.confirmed ? '.' : '. Too few runs have followed to confirm it.',
  ];
}

/** @param {History} history */
function steadySentence({ rows, drift, unit }) {
  const runs = plural(rows.length, 'run');
  if (!drift) return [' There is ', strong('no step'), ` in these ${runs}.`];
  const { format } = measureOf({ unit });
  const [from, to] = unit === 's' ? [drift.from_s, drift.to_s] : [drift.from_amount, drift.to_amount];
  const [verb, tone] = to > from ? ['risen', 'slower'] : ['fallen', 'faster'];
  const change = `from ${format(from)} to ${format(to)}`;
  return [` Over these ${runs} it has ${verb} gradually, `, h('strong', { class: tone }, change), '.'];
}

/** @param {History} history */
function headline(history) {
  const { rows, function: followed } = history;
  const { value } = measureOf(history);
  const timed = rows.filter((entry) => known(entry[value]));
  const [latest] = timed;
  if (!latest)
    return answer(
      'These runs have ',
      strong('no times'),
      '. A table needs a Time column, beside Coverage, to give one.',
    );
  const step = rows.find((entry) => entry.step);
  const size = strong(history.unit === 's' ? seconds(latest[value]) : amount(latest[value], history.unit));
  const opening = followed
    ? [strong(functionName(followed.name)), ' takes ', size, ` in ${latest.name}.`]
    : [`The latest run shown, ${latest.name}, takes `, size, '.'];
  if (timed.length === 1) return answer(opening, ' Import more runs into this project to see a line.');
  return answer(
    opening,
    step ? stepSentence(history, step) : steadySentence(history),
  );
}

/**
 * @param {History} history
 * @returns {Column<Entry>[]}
 */
function columns(history) {
  const { function: followed, branches, rows } = history;
  const { value, label: measure, unit, tick } = measureOf(history);
  /** @type {(key: 'branch' | 'differs_in', label: string, width: number) => Column<Entry>} */
  const words = (key, label, width) => ({ key, label, width, sort: false, cell: (entry) => textCell(entry[key]) });
  /** @param {Entry} entry */
  const change = (entry) =>
    entry.previous &&
    h('a', { class: 'onward', href: entryHref(history, entry), title: 'Compare with the run before' }, changeText(history, entry));
  return [
    {
      key: 'name',
      label: 'Run',
      width: 220,
      sort: false,
      cell: ({ id, name }) => h('a', { class: 'clip', href: href('overview', { run: id }) }, name),
    },
    {
      key: 'date',
      label: 'Date',
      width: 144,
      help: 'When it was measured or, where faint, imported.',
      cell: (entry) => h('span', { class: entry.dated ? null : 'faint' }, dateTime(entry.date)),
    },
    {
      key: 'commit_id',
      label: 'Commit',
      width: 90,
      sort: false,
      hidden: !rows.some((entry) => entry.commit_id),
      cell: (entry) => textCell(shortCommit(entry), entry.commit_id),
    },
    { ...words('branch', 'Branch', 90), hidden: !branches.length },
    figureColumn('threads', 'Threads', { sort: false, format: count, width: 70, hidden: !rows.some(({ threads }) => (threads ?? 1) > 1) }),
    figureColumn('profiled_s', 'Whole run', { sort: false, unit: 's', hidden: !followed || !unit }),
    figureColumn(value, followed ? 'Function' : measure, { sort: false, unit, format: tick, width: unit ? 90 : 120 }),
    figureColumn('change_percent', 'Change', { sort: false, cell: change, help: 'Against the run before.' }),
    {
      key: 'step',
      label: 'Step',
      width: 90,
      sort: false,
      help: 'A lasting change, well above the noise. With a question mark, too few runs have followed to be sure.',
      cell: ({ step, confirmed }) => step && badge(confirmed ? step : `${step}?`, step),
    },
    { ...words('differs_in', 'Also differs in', 240), hidden: !rows.some((entry) => entry.differs_in) },
  ];
}

/** @param {HistoryPage} page */
async function chooseProject({ signal }) {
  /** @type {{rows: {name: string, runs: number}[]}} */
  const { rows } = await get('/projects', {}, signal);
  const links = rows.map(({ name, runs }) =>
    linkButton(`${name} (${count(runs)})`, href('history', { project: name })),
  );
  return rows.length
    ? emptyState('Choose a project', 'A history is of one project’s runs.', ...links)
    : emptyState(
        'There are no runs yet',
        'Import each run with a project, a commit and a branch.',
        linkButton('Import', href('import')),
      );
}

/** @param {HistoryPage} page */
export async function render(page) {
  const { project, branch, q, function: followed, basis, unit, show, back } = page.state;
  if (!project) return { element: h('div', { class: 'page' }, await chooseProject(page)) };
  const query = { project, branch, q, function: followed, basis: followed && basis, unit };
  /** @type {History} */
  const history = await get('/history', { ...query, limit: show, offset: back }, page.signal);
  const title = `History of ${project}`;
  if (!history.rows.length) {
    const all = linkButton('Show the latest of all', href('history', { project }));
    const empty = emptyState(
      'No runs match',
      `Nothing in “${project}” fits.`,
      all,
      linkButton('Choose a project', href('history')),
    );
    return { title, element: h('div', { class: 'page fill' }, await controls(page, history, null), empty) };
  }
  const grid = await createGrid(page, {
    label: title,
    noun: 'run',
    path: '/history',
    query: () => ({ ...query, unit: history.unit }),
    columns: columns(history),
    defaultSort: '-date',
    rowKey: (entry) => String(entry.id),
    rowHref: (entry) => entryHref(history, entry),
  });
  const content = [await controls(page, history, grid), headline(history), timeline(page, history), grid.element];
  return { title, element: h('div', { class: 'page fill' }, content), update: grid.update.bind(grid) };
}
