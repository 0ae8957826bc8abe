/* A row's figures, and its place among loops, threads and callers. */
import { columnChart } from '../../charts/columns.js';
import { chartCard } from '../../charts/frame.js';
import { card, facts, functionName } from '../../components/layout.js';
import { h } from '../../dom.js';
import { known, percent, sourcePlace, withUnit } from '../../format.js';
import { longText } from '../../insight/long-text.js';
import { rowHref, rowLink } from '../../insight/rows.js';
import { barCell, figureTable } from '../../insight/table.js';
import { loopName, rowLabel } from '../../names.js';
import { LABELS_BESIDE_TOTALS, TOTAL_METRICS } from '../../row-lists/columns.js';
import { href } from '../../url.js';
import { isAnalysisMetric } from './analysis.js';

/** @import { Row, Run } from '../../types.js' */
/** @import { RowDetails, RowPage } from '../row.js' */

const MOST_CHAINS = 20;
const ACROSS_THREADS = /(max|mean|longest)_time_s$|_deviation$|^threads$/;

/** @type {Record<string, string>} */
const NESTING_NOTES = {
  inferred: 'The nesting is inferred from source lines. The report’s HTML or experiment folder has the true one.',
  unknown: 'What was imported does not say which loops hold which. The whole ONE View report does.',
};

/**
 * A loop in the same file as `top`, the first of its nest to have one, is named by its line alone.
 * @param {number} run
 * @param {Row} entry
 * @param {Row} top
 * @param {boolean} isInSource its number counts within another function, the symbol
 */
function nestLink(run, entry, top, isInSource) {
  if (entry.kind !== 'loop') return [rowLink(run, entry)];
  const inSameFile = entry !== top && sourcePlace({ file: entry.file }) === sourcePlace({ file: top.file });
  const place = inSameFile && entry.first_line ? `line ${entry.first_line}` : sourcePlace(entry);
  const link = h('a', { href: rowHref(run, entry), title: rowLabel(entry) }, isInSource && place ? `Loop at ${place}` : loopName(entry));
  return isInSource ? [link] : [link, h('span', { class: 'muted' }, ` ${place}`)];
}

/**
 * @param {number} run
 * @param {RowDetails} details
 */
export function nestCard(run, { row, nest }) {
  const top = nest.find(({ file }) => file) ?? nest[0];
  const isInSource = row.kind !== 'loop' && known(row.total_coverage);
  const rows = nest.map((entry) => {
    const isThis = entry.key === row.key;
    const place = { class: 'clip', style: { 'padding-left': `${entry.depth * 12}px` }, 'aria-current': isThis };
    const share = (100 * entry.coverage) / nest[0].coverage;
    return [
      h('div', place, nestLink(run, entry, top, isInSource)),
      barCell(percent(entry.coverage), share),
      percent(entry.self_coverage),
    ];
  });
  const note = NESTING_NOTES[row.nesting];
  if (nest.length < 2 && !note) return null;
  return card(
    { title: row.kind === 'loop' ? 'Place in the nest' : 'Its loops' },
    nest.length > 1 && h('div', { class: 'nest' }, figureTable(['', 'Coverage', isInSource ? 'Outside loops' : 'Own'], rows)),
    note && h('p', { class: 'muted' }, note),
  );
}

/**
 * @param {RowPage} page
 * @param {Row} row
 */
export function metricsCard({ metrics, run }, row) {
  const isSerial = run.threads === 1 && known(row.time_s ?? row.self_time_s);
  /** @param {string} key */
  const repeats = (key) =>
    (key.startsWith('self_') && row[key] === row[key.slice('self_'.length)]) || (isSerial && ACROSS_THREADS.test(key));
  const hasTotals = row.kind !== 'loop' && known(row.total_coverage);
  const rows = [...(hasTotals ? TOTAL_METRICS : []), ...metrics.values()]
    .filter(({ key }) => known(row[key]) && !isAnalysisMetric(key) && !repeats(key))
    .map(({ key, label, unit, help }) => [h('span', { title: help }, (hasTotals && LABELS_BESIDE_TOTALS.get(key)) || label), withUnit(row[key], unit)]);
  const categories = Object.entries(row.categories ?? {}).map(([name, share]) => `${name} ${percent(share, 0)}`);
  return card(
    { title: 'Metrics' },
    h('div', { class: 'metric-list' }, figureTable(['Metric', 'Value'], rows)),
    facts([
      ['Source', row.file && h('span', { title: row.file }, sourcePlace(row))],
      ['Categories', categories.join(', ')],
      ['Built with', longText(row.compile_options)],
    ]),
  );
}

/**
 * @param {Run} run
 * @param {RowDetails} details
 */
export function threadsCard(run, { row, threads, thread_axis: columnsLabel }) {
  const title = row.kind === 'loop' ? 'Own time per thread' : 'Time per thread';
  if (threads.length < 2) {
    const lacking = !run.has_thread_times && (run.threads ?? row.threads) > 1;
    const advice =
      'This run has none. Import the whole ONE View experiment folder, or make a profile with loopscope record.';
    return lacking && card({ title }, h('p', { class: 'muted' }, advice));
  }
  const inOrder = [...threads].sort((a, b) => a.position - b.position);
  const columns = inOrder.map(({ tick, label, time_s: value }) => ({
    label: tick,
    title: label,
    value,
    href: href('threads', { run: run.id }),
  }));
  return chartCard(
    { title },
    columnChart({ label: title, columns, columnsLabel, axis: { label: 'Time', unit: 's' } }),
  );
}

/** @param {RowDetails} details */
export function callersCard({ callers }) {
  if (!callers.length) return null;
  const ranked = [...callers].sort((a, b) => (b.percent ?? 0) - (a.percent ?? 0));
  const chains = ranked.slice(0, MOST_CHAINS).map(({ percent: share, frames }) => {
    const steps = frames.map(({ name, module, file, line }) => {
      const place = sourcePlace({ file, first_line: line }) || module;
      return h('li', null, functionName(name, { room: 40 }), place && h('span', { class: 'faint' }, ` ${place}`));
    });
    return h('div', { class: 'chain' }, barCell(percent(share), share), h('ol', null, steps));
  });
  const scope =
    callers.length > MOST_CHAINS ? `The ${MOST_CHAINS} largest of ${callers.length} chains, nearest` : 'Nearest';
  return card({ title: 'Callers', actions: h('span', { class: 'muted' }, `${scope} caller first`) }, chains);
}
