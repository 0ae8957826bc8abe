/* What the analyser says about a loop. */
import { shareBar } from '../../charts/bars.js';
import { seriesColor } from '../../colors.js';
import { badge, card, facts } from '../../components/layout.js';
import { h } from '../../dom.js';
import { known, percent, ratio, withUnit } from '../../format.js';
import { savingText } from '../../insight/findings.js';
import { limitCell } from '../../insight/limits.js';
import { KINDS } from '../../insight/potential.js';
import { barCell, figureTable } from '../../insight/table.js';
import { href } from '../../url.js';

/** @import { Row } from '../../types.js' */
/** @import { RowDetails } from '../row.js' */

const STRIDES = [
  { key: 'stride_0', label: 'Constant', color: seriesColor(6) },
  { key: 'stride_1', label: 'Contiguous', color: seriesColor(0) },
  { key: 'stride_n', label: 'Strided', color: seriesColor(1) },
  { key: 'stride_unknown', label: 'Unknown', color: seriesColor(7) },
  { key: 'stride_indirect', label: 'Indirect', color: seriesColor(3) },
];

/** @type {Record<string, string>} */
const ADVICE_KINDS = { gain: 'Gain', potential: 'Possible gain', hint: 'Hint', expert: 'Expert' };

/** Metrics that this card shows, so that the list of metrics need not. */
export const isAnalysisMetric = (/** @type {string} */ key) =>
  /^(stride_|vector|working_set|speedup_(no|fp_vec|fully|balanced))/.test(key);

/** @param {Row} loop */
function strides(loop) {
  const parts = STRIDES.map(({ key, label, color }) => ({ label, color, value: loop[key] }));
  if (!parts.some(({ value }) => value > 0)) return null;
  const format = (/** @type {number} */ value) => withUnit(value, '');
  const bar = shareBar({ label: 'Memory streams by stride', axis: { label: 'Streams' }, parts, format });
  return [h('h3', { class: 'subhead' }, 'Memory streams by stride'), bar];
}

/**
 * @param {number} run
 * @param {RowDetails} details
 */
export function analysisCard(run, { row, gains, cause, evidence }) {
  if (!cause) return null;
  const rows = KINDS.filter(
    ({ key }) => known(gains[key].speedup) && (key !== 'balanced' || gains[key].saving_percent),
  ).map(({ key, label }) => [
    h('a', { href: href('whatif', { run, kind: key, loops: row.key }) }, label),
    ratio(gains[key].speedup),
    (gains[key].speedup ?? 0) < 1 ? 'nothing' : savingText({ ...gains[key], saving_s: gains[key].thread_saving_s }),
  ]);
  /** @param {number | null} value */
  const gauge = (value) => known(value) && h('span', { class: 'gauge' }, barCell(percent(value), value));
  return card(
    { title: 'Loop analysis' },
    !evidence && !row.limit && h('p', null, cause.text),
    facts([
      ['Limit', limitCell(row.limit, row.limit_basis)],
      ['Vectorized', gauge(row.vectorization_ratio)],
      ['Vector length use', gauge(row.vector_length_use)],
      ['Bottlenecks', row.bottlenecks],
    ]),
    rows.length > 0 && figureTable(['What if', 'Loop speedup', 'Saves up to'], rows),
    strides(row),
    !evidence && cause.basis && h('p', { class: 'muted' }, cause.basis),
  );
}

/** @param {RowDetails} details */
export function adviceCard({ advice }) {
  if (!advice.length) return null;
  const items = advice.map(({ kind, title, text }) =>
    h(
      'details',
      { class: 'advice', open: kind === 'gain' },
      h('summary', null, title ?? 'Note', ' ', badge(ADVICE_KINDS[kind] ?? kind, kind === 'gain' ? 'accent' : '')),
      h('p', { class: 'muted' }, text),
    ),
  );
  return card({ title: 'The analyser’s advice' }, h('div', null, items));
}
