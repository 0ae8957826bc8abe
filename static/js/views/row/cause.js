/* What a recorded loop's limit rests on: the cycles of each cause, and its instructions. */
import { barChart } from '../../charts/bars.js';
import { card, facts } from '../../components/layout.js';
import { h } from '../../dom.js';
import { count, figure, plural, withUnit } from '../../format.js';
import { LIMITS } from '../../insight/limits.js';

/** @import { RowDetails } from '../row.js' */

/** @type {[string, string, string?][]} a key of the evidence, and its noun */
const MIX = [
  ['arithmetic', 'floating-point', 'floating-point'],
  ['integer', 'integer', 'integer'],
  ['divides', 'divide'],
  ['roots', 'root'],
  ['loads', 'load'],
  ['stores', 'store'],
  ['gathers', 'gather'],
  ['shuffles', 'shuffle'],
  ['conversions', 'conversion'],
  ['spills', 'spill'],
  ['branches', 'branch', 'branches'],
  ['calls', 'call'],
];

/** @param {Record<string, number>} cycles by limit */
function cycleBars(cycles) {
  const bars = Object.entries(cycles).map(([limit, value]) => {
    const { label, help, color } = LIMITS[limit];
    return { label, title: `${label}. ${help}`, color, value };
  });
  if (!bars.length) return null;
  const label = 'Cycles that each cause alone would take, per iteration of the source';
  bars.sort((a, b) => b.value - a.value);
  return [h('h3', { class: 'subhead' }, label), barChart({ label, axis: { label: 'Cycles' }, bars, format: figure })];
}

/** @param {Record<string, any>} evidence */
function mixText(evidence) {
  const sorts = MIX.filter(([key]) => evidence[key] > 0).map(([key, noun, nouns]) => plural(evidence[key], noun, nouns));
  const each = evidence.elements > 1 ? ` for ${count(evidence.elements)} iterations` : '';
  return evidence.instructions > 0 && `${count(evidence.instructions)}${each}${sorts.length ? `: ${sorts.join(', ')}` : ''}`;
}

/** @param {RowDetails} details */
export function causeCard({ row, cause, evidence }) {
  if (!cause || !evidence) return null;
  return card(
    { title: 'What limits it' },
    !row.limit && h('p', null, cause.text),
    row.limit !== 'call' && cycleBars(cause.cycles),
    facts([
      ['Instructions', mixText(evidence)],
      ['Working set', row.working_set_bytes && withUnit(row.working_set_bytes, 'B')],
    ]),
    cause.basis && h('p', { class: 'muted' }, cause.basis),
  );
}
