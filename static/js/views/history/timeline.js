/* The line of a history. Runs stand at even distances, since many may share a day or a date. */
import { chartCard } from '../../charts/frame.js';
import { lineChart } from '../../charts/lines.js';
import { seriesColor } from '../../colors.js';
import { h } from '../../dom.js';
import { count, dateTime, known, percent, signed } from '../../format.js';
import { measureOf } from '../../measures.js';
import { shortName } from '../../names.js';
import { href } from '../../url.js';
import { windowControls } from './controls.js';

/** @import { Point, Series } from '../../charts/lines.js' */
/** @import { Entry, History, HistoryPage } from '../history.js' */

const MOST_PLAIN_RUNS = 200;
const MOST_DRAWN_RUNS = 600;
const MOST_LABELLED_STEPS = 12;
const TICKS = 8;

/**
 * The comparison gets the line's basis, so that both show the same change.
 * @param {History} history
 * @param {Entry} entry
 */
export const entryHref = ({ function: followed }, { id, previous }) =>
  previous ? href('compare', { runs: [previous, id], basis: followed?.basis }) : href('overview', { run: id });

/** @param {Entry} entry */
export const shortCommit = ({ commit_id: commit }) => commit?.replace(/^([\da-f]{8})[\da-f]{24,}$/i, '$1');

/**
 * @param {History} history
 * @param {Entry} entry
 */
export function changeText(history, entry) {
  const { delta, format } = measureOf(history);
  return known(entry.change_percent) ? signed(Math.round(entry.change_percent * 10) / 10, percent) : signed(entry[delta], format);
}

/**
 * Keeps the steps, the runs before them, and the fastest and the slowest of each few neighbours.
 * @param {History} history
 * @param {Entry[]} entries
 */
function thinned(history, entries) {
  const { value } = measureOf(history);
  if (entries.length <= MOST_DRAWN_RUNS) return entries;
  const size = Math.ceil((2 * entries.length) / MOST_DRAWN_RUNS);
  const kept = new Set([entries[0], entries.at(-1)]);
  for (let first = 0; first < entries.length; first += size) {
    const timed = entries.slice(first, first + size).filter((entry) => known(entry[value]));
    timed.sort((a, b) => Number(a[value]) - Number(b[value]));
    kept.add(timed[0]).add(timed.at(-1));
  }
  return entries.filter((entry, index) => kept.has(entry) || entry.step || entries[index + 1]?.step);
}

/**
 * @param {History} history
 * @param {Entry} entry
 * @returns {Point}
 */
function pointOf(history, entry) {
  const { value: key, delta } = measureOf(history);
  const lines = [
    ['Commit', shortCommit(entry)],
    ['Branch', entry.branch],
    ['Change', known(entry[delta]) && changeText(history, entry)],
    ['Also differs in', entry.differs_in],
  ];
  return {
    x: entry.number,
    y: entry[key],
    title: entry.name,
    values: /** @type {[string, string][]} */ (lines.filter(([, value]) => value)),
    href: entryHref(history, entry),
    ring: entry.step ? `var(--${entry.step})` : undefined,
  };
}

/**
 * @param {History} history
 * @param {Entry[]} entries
 * @returns {Series[]}
 */
function seriesOf(history, entries) {
  const drawn = thinned(history, entries);
  const points = drawn.map((entry) => pointOf(history, entry));
  if (entries.length <= MOST_PLAIN_RUNS) return [{ label: 'Runs', points }];
  const level = drawn.map((entry, index) => ({ ...points[index], y: entry.level_amount ?? entry.level_s }));
  const label = drawn.length < entries.length ? 'Fastest and slowest runs' : 'Runs';
  return [
    { label, color: 'var(--border-strong)', points: points.map((point) => ({ ...point, ring: undefined })) },
    { label: 'Median of neighbours', color: seriesColor(0), trend: true, points: level },
    { label: 'Steps', color: 'var(--muted)', scatter: true, points: points.filter((point) => point.ring) },
  ];
}

/**
 * @param {HistoryPage} page
 * @param {History} history
 */
export function timeline(page, history) {
  const { rows, total, function: followed } = history;
  const entries = [...rows].reverse();
  const { value, label, unit, tick: writeCount } = measureOf(history);
  if (!entries.some((entry) => known(entry[value]))) return null;
  const first = entries[0].number;
  /** @param {number} number */
  const dateAt = (number) => dateTime(entries[number - first].date);
  const days = new Set(entries.map((entry) => entry.date.slice(0, 10)));
  const moments = new Set(entries.map((entry) => dateTime(entry.date)));
  /** @param {number} number */
  const tickAt = (number) => {
    if (days.size > TICKS) return dateAt(number).slice(0, 10);
    const entry = entries[number - first];
    return moments.size < Math.min(TICKS, entries.length)
      ? (shortCommit(entry) ?? `Run ${count(number)}`)
      : dateAt(number);
  };
  const places = Array.from({ length: TICKS + 1 }, (_, tick) => first + Math.round((tick * (rows.length - 1)) / TICKS));
  const steps = entries.filter((entry) => entry.step);
  const title = followed ? `${label} in ${shortName(followed.name)}` : unit ? 'Profiled time' : label;
  const chart = lineChart({
    label: title,
    x: {
      label: 'Runs by date',
      ticks: [...new Set(places)],
      tick: tickAt,
      format: dateAt,
    },
    y: { label, unit, tick: writeCount, format: writeCount, include: [0] },
    series: seriesOf(history, entries),
    markers:
      steps.length > MOST_LABELLED_STEPS ? [] : steps.map((step) => ({ x: step.number, label: changeText(history, step) })),
  });
  const caption = [
    rows.length < total && `Runs ${count(first)} to ${count(rows[0].number)} of ${count(total)}.`,
    steps.length > 0 && 'Rings mark steps.',
    'Click a run to compare it with the one before.',
    followed && 'A run in which the function was not sampled, or was inlined, shows 0.',
  ];
  const head = { title, actions: windowControls(page, total) };
  return chartCard(head, chart, h('p', { class: 'muted' }, caption.filter(Boolean).join(' ')));
}
