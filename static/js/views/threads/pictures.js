/* The charts of the threads page. */
import { get } from '../../api.js';
import { stackedBarChart } from '../../charts/bars.js';
import { columnChart, heatGrid } from '../../charts/columns.js';
import { chartCard } from '../../charts/frame.js';
import { OTHER_COLOR, categoryColor } from '../../colors.js';
import { segmented } from '../../components/controls.js';
import { card, toolbar } from '../../components/layout.js';
import { h } from '../../dom.js';
import { count, known, plural, seconds } from '../../format.js';
import { rowHref, rowLink } from '../../insight/rows.js';
import { figureTable } from '../../insight/table.js';

/** @import { List } from '../../types.js' */
/** @import { Balance, Group, Heat, ThreadsPage } from '../threads.js' */

const MOST_BARS = 16;
const BARS_AT_EACH_END = 3;
const LISTED_MAXIMA = 12;
const TIME = { label: 'Time', unit: 's' };
const KINDS = [
  { value: 'function', label: 'Functions' },
  { value: 'loop', label: 'Loops' },
];
const SHADES = [
  { value: 'seconds', label: 'Seconds', title: 'One scale for all rows' },
  { value: 'row', label: 'Per row', title: 'Each row against its own greatest time' },
];

/** @param {string} noun */
const capitalised = (noun) => noun[0].toUpperCase() + noun.slice(1);

/**
 * Work comes first and waiting last, in one order for all bars, so that their lengths can be compared.
 * @param {Group[]} groups
 * @param {string[]} allNames
 * @param {string} title
 */
function categoryBars(groups, allNames, title) {
  const names = allNames.filter((name) => groups.some((group) => group.categories?.[name]));
  const bars = groups.map(({ name, time_s: time, categories }) => ({
    label: name,
    parts: categories
      ? names.map((label) => ({ label, value: ((categories[label] ?? 0) * time) / 100, color: categoryColor(label) }))
      : [{ label: 'Not divided', value: time, color: OTHER_COLOR }],
  }));
  return stackedBarChart({ label: title, axis: TIME, bars });
}

/**
 * A bar each for a few; for many, a column each and the bars of those that stand out.
 * @param {Balance} balance whose rows come busiest first
 * @param {string} by
 */
export function categoriesCard({ rows, axis, category_names: names }, by) {
  const inOrder = [...rows].sort((a, b) => a.position - b.position);
  if (rows.length <= MOST_BARS) {
    const title = `Time by ${by} and category`;
    return chartCard({ title }, categoryBars(inOrder, names, title));
  }
  const workers = rows.filter((group) => group.workers);
  const ends = [
    ...workers.slice(0, BARS_AT_EACH_END),
    workers[workers.length >> 1],
    ...workers.slice(-BARS_AT_EACH_END),
  ];
  const picked = workers.filter((group) => workers.length <= MOST_BARS || ends.includes(group));
  const title = `Working time by ${by}`;
  const subtitle =
    picked.length < workers.length ? 'The busiest, the median and the least busy' : 'Without the helpers';
  const chart = columnChart({
    label: title,
    columnsLabel: axis,
    axis: { label: 'Working', unit: 's' },
    columns: inOrder
      .filter((group) => group.workers)
      .map((group) => ({ label: group.tick, title: group.name, value: group.working_s })),
  });
  return chartCard({ title }, chart, h('h3', { class: 'subhead' }, subtitle), categoryBars(picked, names, subtitle));
}

/**
 * @param {ThreadsPage} page
 * @param {Heat} heat
 * @param {Balance} balance
 */
export function heatCard(page, heat, { busiest, axis, has_straggler: hasStraggler }) {
  const { by, kind, shade } = page.state;
  const title = `${capitalised(kind)}s by ${by}`;
  const actions = toolbar(
    segmented('Rows', KINDS, kind, (value) => page.set({ kind: value })),
    segmented('Shading', SHADES, shade, (value) => page.set({ shade: value })),
  );
  if (!heat.rows.length)
    return card({ title, actions }, h('p', { class: 'muted' }, `The report has no ${kind}’s time on each thread.`));
  const chart = heatGrid({
    label: title,
    axis: TIME,
    columnsLabel: axis,
    columns: heat.columns.map((name, index) => ({ label: heat.ticks[index], title: name })),
    rows: heat.rows.map((row) => ({
      label: row.label,
      title: kind === 'loop' ? row.label : row.name,
      href: rowHref(page.run.id, row),
      values: row.times_s,
    })),
    perRow: shade === 'row',
    marked: hasStraggler ? busiest?.position : undefined,
  });
  const caption = [
    heat.total > heat.rows.length &&
      `The ${heat.rows.length} of ${plural(heat.total, kind)} with the most time on any one ${by}.`,
    hasStraggler && 'The arrow marks the straggler.',
  ];
  return chartCard({ title, actions }, chart, h('p', { class: 'muted' }, caption.filter(Boolean).join(' ')));
}

/**
 * What stands in for the heat map where a report has only each function's maximum; null without even those.
 * @param {ThreadsPage} page
 */
export async function maximaCard({ run, signal }) {
  /** @type {List} */
  const list = await get(`/runs/${run.id}/functions`, { sort: '-max_time_s', limit: LISTED_MAXIMA }, signal);
  const rows = list.rows
    .filter((row) => known(row.max_time_s))
    .map((row) => [rowLink(run.id, row), count(row.threads), seconds(row.max_time_s), seconds(row.time_s)]);
  const titles = ['Function', 'Threads', 'Busiest thread', 'Spread over all'];
  const table = h('div', { class: 'long-names' }, figureTable(titles, rows));
  return rows.length ? card({ title: 'Functions on their busiest thread' }, table) : null;
}
