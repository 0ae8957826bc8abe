/* What runs are compared in: seconds, what they counted, or shares. */
import { amount, figure, fixed, percent, seconds } from './format.js';

/** @import { Figure } from './format.js' */

/** The replies' fields that hold the figures, and how those are written. */
const TIME = {
  value: /** @type {'time_s'} */ ('time_s'),
  delta: /** @type {'delta_s'} */ ('delta_s'),
  low: /** @type {'low_s'} */ ('low_s'),
  high: /** @type {'high_s'} */ ('high_s'),
  total: /** @type {'profiled_s'} */ ('profiled_s'),
  repeats: /** @type {'repeats_s'} */ ('repeats_s'),
  remainder: /** @type {'remainder_s'} */ ('remainder_s'),
  member: /** @type {'compared_s'} */ ('compared_s'),
  label: 'Time',
  unit: 's',
  more: 'Slower',
  less: 'Faster',
  format: seconds,
  formatDelta: seconds,
  /** Without the unit, for under a heading that has it. @type {(value: Figure) => string} */
  bare: (value) => fixed(value),
  /** @type {((value: number) => string) | undefined} */
  tick: undefined,
};

/** Runs without times, or of different units, are compared in points of coverage. */
const SHARES = {
  value: 'coverage',
  delta: 'delta_coverage',
  label: 'Coverage',
  unit: '%',
  more: 'Larger share',
  less: 'Smaller share',
  format: (/** @type {Figure} */ value) => percent(value),
  formatDelta: (/** @type {Figure} */ value) => `${figure(value)}\u00a0points`,
};

/** @param {string} unit */
function counts(unit) {
  const format = (/** @type {Figure} */ value) => amount(value, unit === 'bytes' ? unit : '');
  const fields = { value: 'amount', delta: 'delta_amount', low: 'low_amount', high: 'high_amount', total: 'amount' };
  const parts = { repeats: 'repeats_amount', remainder: 'remainder_amount', member: 'compared_amount' };
  const words = { label: unit[0].toUpperCase() + unit.slice(1), unit: '', more: 'More', less: 'Fewer' };
  return { ...fields, ...parts, ...words, format, formatDelta: format, bare: format, tick: format };
}

/**
 * Its fields are typed as those of seconds, which the others mirror.
 * @param {{unit: string}} reply a comparison or a history
 * @returns {typeof TIME}
 */
export const measureOf = ({ unit }) => (unit === 's' ? TIME : Object.assign({ ...TIME }, unit === '%' ? SHARES : counts(unit)));
