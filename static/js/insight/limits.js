/* What limits a loop: its words and colours, wherever it is shown. */
import { h } from '../dom.js';

/** Shades of one hue where the processor waits, and of grey where it is busy: neither is a category's colour. */
const waiting = (/** @type {number} */ share) => `color-mix(in srgb, var(--series-wait) ${share}%, white)`;
const busy = (/** @type {number} */ share) => `color-mix(in srgb, var(--series-busy) ${share}%, white)`;

/** @type {Record<string, {label: string, help: string, color: string}>} */
export const LIMITS = {
  memory: { label: 'Memory waits', help: 'Waits for data from beyond the L2 cache.', color: waiting(100) },
  dependency: { label: 'Dependency', help: 'Each iteration waits for a value from the one before.', color: waiting(76) },
  divider: { label: 'Divider', help: 'Waits for divisions or square roots.', color: waiting(56) },
  call: { label: 'Calls', help: 'Spends its time in what it calls.', color: waiting(38) },
  branch: { label: 'Branches', help: 'Loses time to branches that are hard to predict.', color: waiting(22) },
  arithmetic: { label: 'Arithmetic', help: 'Keeps the arithmetic units busy.', color: busy(100) },
  load_store: { label: 'Load/store', help: 'Keeps the load and store units busy, with data in the cache.', color: busy(68) },
  front_end: { label: 'Front end', help: 'Has more instructions than can be issued any faster.', color: busy(40) },
};

export const UNKNOWN_LIMIT = { label: 'Not known', help: 'A loop’s page says why.', color: busy(12) };
export const LIMIT_HELP = 'What holds the loop back. “In L1” marks ONE View’s model, which takes all data to be in the L1 cache.';

/**
 * @param {string | null | undefined} limit
 * @param {string | null | undefined} basis
 */
export function limitCell(limit, basis) {
  if (!limit) return null;
  const { label, help, color } = LIMITS[limit];
  const modelled = basis === 'l1_model' && h('span', { class: 'faint' }, ' in L1');
  return h('span', { class: 'clip', title: help }, h('span', { class: 'swatch', style: { background: color } }), label, modelled);
}
