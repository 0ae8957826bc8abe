/* A function across all runs. */
import { get } from '../api.js';
import { barChart } from '../charts/bars.js';
import { chartCard } from '../charts/frame.js';
import { linkButton, searchBox, segmented, select } from '../components/controls.js';
import { answer, functionName, notice, spacer, strong, toolbar } from '../components/layout.js';
import { emptyState } from '../components/states.js';
import { h } from '../dom.js';
import { count, dateTime, percent, plural } from '../format.js';
import { barCell, figureColumn, nameCell, numberCell, textCell } from '../grid/cells.js';
import { GRID_PARAMS, createGrid } from '../grid/grid.js';
import { csvLink } from '../grid/tools.js';
import { rowHref } from '../insight/rows.js';
import { distinct, shortName } from '../names.js';
import { choice, href, text } from '../url.js';

/** @import { Column } from '../grid/columns.js' */

/**
 * @typedef {Record<'function' | 'name' | 'source' | 'module' | 'project' | 'run_name' | 'date' | 'key', string>
 *   & {run: number, runs: number, coverage: number | null, time_s: number | null}} Match
 * @typedef {{rows: Match[], total: number, runs: number, searched: number, found_in: number}} Found
 * @typedef {import('../view.js').Page<typeof params>} SearchPage
 */

const CHARTED = 6;
const GROUPINGS = [
  { value: 'function', label: 'Latest run', title: 'A row for each function of each project' },
  { value: 'run', label: 'Every run', title: 'A row for each function of each run' },
];

export const styles = ['css/series.css'];
export const params = { ...GRID_PARAMS, q: text(), project: text(), by: choice(['function', 'run']), function: text() };

/** @param {Match} match */
const matchHref = (match) => rowHref(match.run, match);

/** @type {(label: string, address: string) => HTMLElement} */
const onward = (label, address) => h('a', { class: 'onward', href: address }, label);

/**
 * @param {SearchPage} page
 * @param {Found} found
 */
function headline({ state }, { rows: [largest], total, found_in: foundIn, searched }) {
  const extent = state.function
    ? [strong(functionName(largest.source)), ' is in ', strong(plural(total, 'run')), ` of ${largest.project}. It`]
    : [
        `“${state.q}” is in `,
        strong(plural(foundIn, 'run')),
        ` of ${count(searched)}. `,
        state.by === 'function' && 'In the latest runs, ',
      ];
  return answer(
    extent,
    !state.function && functionName(largest.source, { href: matchHref(largest) }),
    ' takes the largest share, ',
    strong(percent(largest.coverage)),
    `, in ${largest.run_name}.`,
  );
}

/** @param {Match[]} matches */
function picture(matches) {
  const title = 'The largest shares of a run';
  const plain = matches.map((match) => `${shortName(match.source, 32)} in ${match.run_name}`);
  const labels = distinct(plain, (index) => matches[index].project);
  const bars = matches.map((match, index) => ({
    label: labels[index],
    title: `${match.name} in ${match.run_name}`,
    value: match.coverage,
    href: matchHref(match),
  }));
  return chartCard({ title }, barChart({ label: title, axis: { label: 'Coverage', unit: '%' }, bars }));
}

/**
 * @param {SearchPage} page
 * @returns {Column<Match>[]}
 */
function columns(page) {
  const { q, by } = page.state;
  const perRun = by === 'run';
  return [
    {
      key: 'source',
      label: 'Function',
      width: 260,
      csv: ['source', 'name'],
      cell: (match, width) => nameCell(match.source, width, { href: matchHref(match), search: q }),
    },
    { key: 'module', label: 'Module', width: 150, cell: (match) => textCell(match.module) },
    { key: 'project', label: 'Project', width: 150, cell: (match) => textCell(match.project) },
    {
      key: 'run_name',
      label: perRun ? 'Run' : 'Latest run',
      width: 190,
      cell: (match) => h('a', { class: 'clip', href: href('overview', { run: match.run }) }, match.run_name),
    },
    { key: 'date', label: 'Date', width: 144, cell: (match) => dateTime(match.date) },
    figureColumn('coverage', 'Coverage', {
      unit: '%',
      help: 'Of all its matching symbols together, such as clones and OpenMP regions.',
      cell: ({ coverage }) => barCell(numberCell(coverage), coverage && coverage / 100),
    }),
    figureColumn('time_s', 'Time', { unit: 's', width: 70 }),
    figureColumn('runs', 'Found in', {
      hidden: perRun,
      cell: (match) => onward(plural(match.runs, 'run'), page.href({ by: 'run', function: match.function, sort: '' })),
    }),
    {
      key: 'key',
      label: 'Over time',
      width: 80,
      sort: false,
      csv: ['run', 'key'],
      cell: ({ project, run, key }) => onward('History', href('history', { project, function: `${run}:${key}` })),
    },
  ];
}

/** @param {SearchPage} page */
async function filters(page) {
  const { q, project, by, function: chosen } = page.state;
  /** @type {{rows: {name: string}[]}} */
  const { rows } = await get('/projects', {}, page.signal);
  const projects = [{ value: '', label: 'All projects' }, ...rows.map(({ name }) => ({ value: name, label: name }))];
  return [
    searchBox('A function, or file:line', q, (value) => page.set({ q: value, function: '', selected: '' }, { replace: true })),
    select('Project', projects, project, (value) => page.set({ project: value, function: '' })),
    segmented('Rows', GROUPINGS, by, (value) => page.set({ by: value, function: '' })),
    chosen && linkButton('All matches', page.href({ function: '' }), { kind: 'quiet', icon: 'close' }),
  ];
}

/** @param {SearchPage} page */
export async function render(page) {
  const { q, project, by, function: chosen } = page.state;
  const query = { q, project, by, function: chosen };
  /** @type {[Awaited<ReturnType<typeof filters>>, Found | null]} */
  const [controls, found] = await Promise.all([
    filters(page),
    q ? get('/search', { ...query, sort: '-coverage', limit: CHARTED }, page.signal) : null,
  ]);
  if (!found?.total) {
    const empty = found
      ? emptyState(
          `No function matches “${q}”`,
          'Try a shorter part of it. A function that was inlined or never sampled is in no report.',
        )
      : emptyState('Find a function in every run', 'Type any part of its name, or a place in it such as solver.c:120.');
    return { element: h('div', { class: 'page fill' }, toolbar(controls), empty) };
  }
  const grid = await createGrid(page, {
    label: 'Matches',
    path: '/search',
    query: () => query,
    columns: columns(page),
    defaultSort: by === 'run' ? '-date' : '-coverage',
    rowKey: (match) => `${match.run}:${match.key}`,
    rowHref: matchHref,
  });
  const cut = `There are so many matches that only the latest ${count(found.searched)} of ${plural(found.runs, 'run')} were searched. Type more of the name, or choose a project.`;
  const element = h(
    'div',
    { class: 'page fill' },
    toolbar(controls, spacer(), csvLink(grid)),
    headline(page, found),
    found.searched < found.runs && notice(cut, 'warning'),
    found.total > 1 && picture(found.rows),
    grid.element,
  );
  return { title: `Search for ${q}`, element, update: grid.update.bind(grid) };
}
