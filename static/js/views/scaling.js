/* Speedup and efficiency of runs that differ in threads or ranks, and what loses the most. */
import { get } from '../api.js';
import { linkButton, segmented } from '../components/controls.js';
import { answer, notice, strong, toolbar } from '../components/layout.js';
import { sentenceParts } from '../components/sentence.js';
import { emptyState } from '../components/states.js';
import { h } from '../dom.js';
import { count } from '../format.js';
import { GRID_PARAMS } from '../grid/grid.js';
import { choice, href, list, text } from '../url.js';
import { countsCard } from './scaling/counts.js';
import { curveCards, pointsCard } from './scaling/curves.js';
import { lossesSection } from './scaling/losses.js';

/** @import { SentencePart } from '../components/sentence.js' */
/** @import { List, Row, RunSummary } from '../types.js' */

/**
 * @typedef {{ids: number[], name: string}
 *   & Record<'threads' | 'time_s' | 'least_s' | 'most_s' | 'ideal_s' | 'speedup' | 'ideal_speedup' | 'efficiency', number>
 *   & Record<'processes' | 'serial_percent' | 'wall_s' | 'wall_speedup', number | null>} Point
 * @typedef {{
 *   key: string, name: string, label: string, cause: string | null, module: string, lost_s: number, serial_s: number | null, efficiency: number | null,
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
 * @property {SentencePart[]} sentence_parts
 * @property {SentencePart[] | null} warning_parts
 */

/** @typedef {import('../view.js').Page<typeof params>} ScalingPage */

const MODES = [
  { value: 'strong', label: 'Strong', title: 'The same problem on more threads' },
  { value: 'weak', label: 'Weak', title: 'The problem grows with the threads' },
];

export const styles = ['css/insight.css', 'css/series.css'];
export const params = {
  ...GRID_PARAMS,
  runs: list(),
  report: text(),
  threads: text(),
  focus: text(),
  mode: choice(['strong', 'weak']),
  by: choice(['function', 'loop']),
  basis: choice(['auto', 'longest', 'share']),
};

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
  const compare = linkButton('Compare', href('compare', { runs, basis: basis !== 'auto' && basis }), { icon: 'compare' });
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
    toolbar(answer(sentenceParts(scaling.sentence_parts)), modes, compare, choose),
    cautions(scaling),
    scaling.warning_parts && notice(sentenceParts(scaling.warning_parts), 'warning'),
    (threads || scaling.left_out.some(({ lacks }) => lacks === 'threads')) && counts,
    h('div', { class: 'columns' }, curveCards(page, points)),
    h('div', { class: 'columns' }, losses.picture, pointsCard(points, mode)),
    losses.table,
  );
  return { element, update: losses.update };
}
