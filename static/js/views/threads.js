/* How evenly threads, ranks and nodes share the work, and which of them holds the others up. */
import { get } from '../api.js';
import { segmented } from '../components/controls.js';
import { answer, notice, strong, toolbar } from '../components/layout.js';
import { sentenceParts } from '../components/sentence.js';
import { h } from '../dom.js';
import { count, known, percent, plural, seconds } from '../format.js';
import { figureColumn, textCell } from '../grid/cells.js';
import { GRID_PARAMS, createGrid } from '../grid/grid.js';
import { csvLink } from '../grid/tools.js';
import { rowLink } from '../insight/rows.js';
import { choice } from '../url.js';
import { categoriesCard, heatCard, maximaCard } from './threads/pictures.js';

/** @import { Column } from '../grid/columns.js' */
/** @import { Row } from '../types.js' */

/**
 * A thread, a rank or a node.
 * @typedef {object} Group
 * @property {number} position
 * @property {string} name
 * @property {string} tick its name on an axis
 * @property {string | null} node
 * @property {number} threads
 * @property {number} workers
 * @property {number} time_s
 * @property {number} working_s
 * @property {number | null} waiting_s
 * @property {Record<string, number> | null} categories
 */

/**
 * @typedef {object} Balance
 * @property {Group[]} rows
 * @property {number} total
 * @property {Record<string, number>} counts
 * @property {number} working
 * @property {number} mean_working_s
 * @property {Group | null} busiest
 * @property {boolean} has_straggler
 * @property {import('../components/sentence.js').SentencePart[]} sentence_parts
 * @property {string} axis
 * @property {string[]} category_names
 */

/** @typedef {{rows: Row[], total: number, columns: string[], ticks: string[], cause: Row | null}} Heat */
/** @typedef {import('../view.js').RunPage<typeof params>} ThreadsPage */

const GROUPINGS = [
  { value: 'thread', label: 'Threads' },
  { value: 'rank', label: 'Ranks' },
  { value: 'node', label: 'Nodes' },
];
const HEAT_ROWS = 12;
const MOST_BESIDE = 16;
const MOST_CHARTED = 20_000;
const SUPPLY = 'Import the whole ONE View experiment folder, or record the program with loopscope record.';

export const styles = ['css/insight.css', 'css/series.css'];
export const params = {
  ...GRID_PARAMS,
  by: choice(GROUPINGS.map(({ value }) => value)),
  kind: choice(['function', 'loop']),
  shade: choice(['seconds', 'row']),
};

/**
 * @param {number} run
 * @param {Balance} balance
 * @param {Row | null} cause
 */
const headline = (run, balance, cause) =>
  answer(
    sentenceParts(balance.sentence_parts),
    cause && [' The straggler’s largest excess, ', seconds(cause.excess_s), ', is in ', rowLink(run, cause), '.'],
  );

/**
 * @param {Balance} balance
 * @param {string} by
 */
function remarks({ rows, total, working, busiest, counts }, by) {
  const texts = [
    !known(busiest?.waiting_s) &&
      `The report does not divide the threads’ time by category, so waiting counts as work and may hide a straggler. ${SUPPLY}`,
    total > working && `Nearly idle helpers (${plural(total - working, by)}) are left out of the mean.`,
    total < counts.thread && `A ${by}’s times are the means of its working threads.`,
    rows.length < total && `The bars are of the ${count(rows.length)} that work longest.`,
  ].filter(Boolean);
  return texts.length > 0 && notice(texts.join(' '));
}

/**
 * @param {Balance} balance
 * @returns {Column<Group>[]}
 */
function columns({ total, counts, category_names: categories }) {
  const hidden = !categories.length;
  /** @type {(category: string) => Column<Group>} */
  const categoryColumn = (category) =>
    figureColumn(`category ${category}`, category, {
      group: 'Share of its time (%)',
      sort: false,
      csv: ['categories'],
      width: Math.max(70, 7 * category.length + 16),
      cell: (group) => percent(group.categories && (group.categories[category] ?? 0)).replace('%', ''),
    });
  return [
    { key: 'name', label: 'Name', width: 180, sort: 'position', cell: (group) => group.name },
    { key: 'node', label: 'Node', width: 110, hidden: counts.node < 2, cell: (group) => textCell(group.node) },
    figureColumn('threads', 'Threads', { format: count, hidden: total === counts.thread }),
    figureColumn('time_s', 'Time', { unit: 's' }),
    figureColumn('working_s', 'Working', { unit: 's', hidden, help: 'Its time without waiting.' }),
    figureColumn('waiting_s', 'Waiting', { unit: 's', hidden, help: 'Its time in MPI, OpenMP, TBB and Pthread.' }),
    ...categories.map(categoryColumn),
  ];
}

/** @type {(counts: Balance['counts'], by: string) => boolean} */
const gathers = (counts, by) => counts[by] > 1 && counts[by] < counts.thread;

/** @param {ThreadsPage} page */
async function withoutThreads(page) {
  const { threads } = page.run;
  const sentence =
    threads === 1
      ? answer('All the work is on ', strong('one thread'), ', so there is nothing to balance.')
      : answer('This report has ', strong('no times by thread'), `. ${SUPPLY}`);
  return { element: h('div', { class: 'page' }, sentence, threads !== 1 && (await maximaCard(page))) };
}

/** @param {ThreadsPage} page */
export async function render(page) {
  const { by, kind } = page.state;
  const path = `/runs/${page.run.id}/threads`;
  /** @type {[Balance, Heat]} */
  const [balance, heat] = await Promise.all([
    get(path, { by, limit: MOST_CHARTED, sort: '-working_s' }, page.signal),
    get(`/runs/${page.run.id}/heat`, { by, kind, limit: HEAT_ROWS }, page.signal),
  ]);
  const { busiest, counts } = balance;
  if (!busiest) return withoutThreads(page);
  const grid = await createGrid(page, {
    label: 'Threads',
    noun: by,
    path,
    query: () => ({ by }),
    columns: columns(balance),
    defaultSort: 'position',
    rowKey: (group) => String(group.position),
  });
  const offered = GROUPINGS.filter(({ value }) => value === by || value === 'thread' || gathers(counts, value));
  const grouping = offered.length > 1 && segmented('Gather by', offered, by, (value) => page.set({ by: value }));
  const functions = page.run.has_thread_times
    ? heatCard(page, heat, balance)
    : [
        notice(`The report has no function’s time on each thread, which the heat map needs. ${SUPPLY}`),
        await maximaCard(page),
      ];
  const element = h(
    'div',
    { class: 'page fill' },
    toolbar(headline(page.run.id, balance, heat.cause), grouping, csvLink(grid)),
    remarks(balance, by),
    balance.total > MOST_BESIDE
      ? [categoriesCard(balance, by), functions]
      : h('div', { class: 'columns' }, categoriesCard(balance, by), h('div', { class: 'stack' }, functions)),
    grid.element,
  );
  return { element, update: grid.update.bind(grid) };
}
