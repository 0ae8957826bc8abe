/* The kinds of what-if, and the reply that holds their figures. */
import { badge } from '../components/layout.js';

/** @import { Row } from '../types.js' */

/** @typedef {{speedup: number | null, time_s: number | null, saving_s: number | null}} Outcome */
/** @typedef {Outcome & {loops_to_80: number | null, known_percent: number | null, loop_count: number, curve: number[], chosen: Outcome}} Total */
/** @typedef {Row & {speedup: number | null, saving_s: number | null, saving_percent: number, run_speedup: number}} Gain */

/**
 * Each kind's Total is a member too, under its key.
 * @typedef {{
 *   profiled_s: number | null, workers: number, basis: string, speedup_without_waiting: number | null, loops: Gain[],
 *   missing: import('./findings.js').Note[],
 * } & Record<string, any>} Potential
 */

export const KINDS = [
  { key: 'no_scalar_integer', label: 'No scalar integer', phrase: 'without scalar integer work in its loops' },
  { key: 'fp_vectorized', label: 'FP vectorized', phrase: 'with its floating-point arithmetic vectorized' },
  { key: 'fully_vectorized', label: 'Fully vectorized', phrase: 'with every loop fully vectorized' },
  { key: 'balanced', label: 'Perfect balance', phrase: 'with every loop shared evenly among its threads' },
];

const LEAST_KNOWN_PERCENT = 90;

/**
 * Whether so many loops lack the figure that the total is too low.
 * @param {Total} total
 */
export const isPartial = (total) => total.speedup !== null && (total.known_percent ?? 100) < LEAST_KNOWN_PERCENT;

export const partialBadge = () => badge('partial', 'warning', 'Some hot loops lack this figure, and are left out.');

/**
 * Whether the run has anything to say about a kind: balance means nothing on one thread.
 * @param {Potential} potential
 * @param {string} key
 */
export const applies = (potential, key) => potential[key].speedup !== null && (key !== 'balanced' || potential.workers > 1);
