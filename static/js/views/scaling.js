/* Speedup and efficiency of runs that differ in threads or ranks, and what loses the most. */
import { get } from '../api.js';
import { linkButton, segmented } from '../components/controls.js';
import { answer, notice, strong, toolbar } from '../components/layout.js';
import { emptyState } from '../components/states.js';
import { h } from '../dom.js';
import { count, percent, plural, ratio, seconds } from '../format.js';
import { GRID_PARAMS } from '../grid/grid.js';
import { choice, href, list, text } from '../url.js';
import { countsCard } from './scaling/counts.js';
import { curveCards, pointsCard } from './scaling/curves.js';
import { lossCause, lossLink, lossesSection } from './scaling/losses.js';

/** @import { List, Row, RunSummary } from '../types.js' */

/**
 * @typedef {{ids: number[], name: string}
 *   & Record<'threads' | 'time_s' | 'least_s' | 'most_s' | 'ideal_s' | 'speedup' | 'ideal_speedup' | 'efficiency', number>
 *   & Record<'processes' | 'serial_percent' | 'wall_s' | 'wall_speedup', number | null>} Point
 * @typedef {{
 *   key: string, name: string, module: string, lost_s: number, serial_s: number | null, efficiency: number | null,
 *   imbalance_s: number | null, times_s: (number | null)[], run: number | null, row: Row | null,
 * }} Loss
 */

/**
 * @typedef {object} Scaling
 * @property {Point[]} points
 * @property {number | null} focus
 * @property {Loss[]} rows
 * @property {{id: number, name: string, lacks: string}[]} left_out
 * @property {string[]} notes
 * @property {string} basis
 * @property {boolean} adds_up
 */

/** @typedef {import('../view.js').Page<typeof params>} ScalingPage */

const MODES = [
  { value: 'strong', label: 'Strong', title: 'The same problem on more threads' },
  { value: 'weak', label: 'Weak', title: 'The problem grows with the threads' },
];
const NEAR_IDEAL_PERCENT = 95;
const LEAST_GAIN = 1.05;
const NOTABLE_SHARE = 0.05;

export const styles = ['css/insight.css', 'css/series.css'];
export const params = {
  ...GRID_PARAMS,
  runs: list(),
  report: text(),
  threads: text(),
  focus: text(),
  mode: choice(['strong', 'weak']),
  by: choice(['function', 'loop']),
  basis: choice(['longest', 'share']),
};

/**
 * The fewest threads that come within a few percent of the best time, if more were tried.
 * @param {Point[]} points
 */
function plateau(points) {
  const best = Math.min(...points.map((point) => point.time_s));
  const enough = points.find((point) => point.time_s <= best * LEAST_GAIN);
  const wasted = enough && enough.threads < points[points.length - 1].threads;
  return wasted && [' More than ', strong(plural(enough.threads, 'thread')), ' gain almost nothing.'];
}

/**
 * @param {string} mode
 * @param {Scaling} scaling
 * @param {Point} point
 */
function headline(mode, { points, rows: [worst] }, point) {
  const [base] = points;
  const change =
    mode === 'weak'
      ? ['takes ', strong(seconds(point.time_s)), ` against ${seconds(base.time_s)} on ${count(base.threads)}`]
      : ['is ', strong(`${ratio(point.speedup)} as fast`), ` as on ${count(base.threads)}`];
  const loses = point.efficiency < NEAR_IDEAL_PERCENT && worst?.lost_s > 0;
  return answer(
    `On ${plural(point.threads, 'thread')} the run `,
    change,
    ', an efficiency of ',
    strong(percent(point.efficiency, 0)),
    '.',
    mode === 'strong' && plateau(points),
    loses && [' ', lossLink(worst), ' loses the most: ', strong(seconds(worst.lost_s)), ' over its ideal time.'],
    loses && lossCause(worst) && ` Its work is ${lossCause(worst)}.`,
  );
}

/**
 * Where the longest thread is one that waits, the code that it waits for shows no loss of its own.
 * @param {ScalingPage} page
 * @param {import('../url.js').Query} query
 * @param {Point} point
 */
async function hiddenImbalance(page, query, point) {
  /** @type {Scaling} */
  const { rows } = await get('/scaling', { ...query, sort: '-imbalance_s', limit: 1 }, page.signal);
  const imbalance = rows[0]?.imbalance_s ?? 0;
  if (imbalance < NOTABLE_SHARE * point.time_s || imbalance < 2 * rows[0].lost_s) return null;
  const cost = ` has ${lossCause(rows[0])} work, which costs up to ${seconds(imbalance)}.`;
  return notice([lossLink(rows[0]), cost, ' The losses below put that time under waiting, or spread it.'], 'warning');
}

/** @param {Scaling} scaling */
function cautions({ notes, left_out: leftOut }) {
  const omissions = leftOut.map(({ name, lacks }) =>
    lacks === 'time'
      ? `${name} is left out: its report gives no time. A table needs a Time column.`
      : `${name} is left out: its report gives no count of threads. Enter it below.`,
  );
  return [omissions.length > 0 && notice(omissions.join(' '), 'warning'), notes.length > 0 && notice(notes.join(' '))];
}

/** @param {ScalingPage} page */
async function chosenRuns({ state: { runs, report }, session, signal }) {
  if (runs.length || !report) return runs.flatMap((column) => column.split(':'));
  /** @type {List<RunSummary>} */
  const { rows } = await get('/runs', { report, limit: session.limits.runs_per_comparison }, signal);
  return rows.map((run) => String(run.id));
}

/** @param {ScalingPage} page */
export async function render(page) {
  const runs = await chosenRuns(page);
  const choose = linkButton('Choose runs', href('runs', { ticked: runs }));
  if (!runs.length) {
    const advice = 'Tick runs of one program that differ in threads or ranks, then choose Scaling.';
    return { element: h('div', { class: 'page' }, emptyState('No runs are chosen', advice, choose)) };
  }
  const { threads, focus, mode, by, basis } = page.state;
  const query = { runs, threads, focus, mode, by, basis };
  /** @type {Scaling} */
  const scaling = await get('/scaling', { ...query, limit: 10 }, page.signal);
  const { points } = scaling;
  const compare = linkButton('Compare', href('compare', { runs }), { icon: 'compare' });
  const counts = countsCard(page, runs, scaling);
  if (scaling.focus === null) {
    const same = points.length > 1 || points[0]?.ids.length > 1;
    const sentence = answer(
      'Scaling needs runs with ',
      strong('different counts of threads or ranks'),
      same ? `, and these have ${count(points[0].threads)} each.` : '.',
    );
    const head = toolbar(sentence, runs.length > 1 && compare, choose);
    return { element: h('div', { class: 'page' }, head, cautions({ ...scaling, notes: [] }), counts) };
  }
  const losses = await lossesSection(page, query, scaling, scaling.focus);
  const modes = segmented('Kind of scaling', MODES, mode, (value) => page.set({ mode: value }));
  const element = h(
    'div',
    { class: 'page fill tall-grid' },
    toolbar(headline(mode, scaling, points[scaling.focus]), modes, compare, choose),
    cautions(scaling),
    await hiddenImbalance(page, query, points[scaling.focus]),
    (threads || scaling.left_out.some(({ lacks }) => lacks === 'threads')) && counts,
    h('div', { class: 'columns' }, curveCards(page, points)),
    h('div', { class: 'columns' }, losses.picture, pointsCard(points, mode)),
    losses.table,
  );
  return { element, update: losses.update };
}
