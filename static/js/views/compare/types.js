/* The replies of /compare and /compare/rows/KEY, as docs/api/compare.md has them. Arrays have an entry per column. */

/** @import { Row } from '../../types.js' */

/** @typedef {import('../../view.js').Page<typeof import('./state.js').PARAMS>} Page */
/** @typedef {(number | null)[]} Figures */

/**
 * A change from the baseline.
 * @typedef {Record<'delta_s' | 'change_percent' | 'low_s' | 'high_s' | 'p_value' | 'repeats_to_settle', number | null>
 *   & {verdict: string, real_but_small: boolean, within_noise: boolean}} Judged
 */

/**
 * A column: one run, or the repeats of one.
 * @typedef {Judged & Record<'profiled_s' | 'remainder_s' | 'paired_percent' | 'speedup' | 'thread_samples', number | null> & {
 *   id: number, ids: number[], name: string, project: string, repeats_s: Figures, noise: string,
 *   wall: (Judged & {time_s: number}) | null,
 * }} ComparedRun
 */

/**
 * @typedef {Record<'time_s' | 'coverage' | 'delta_s' | 'delta_coverage' | 'ratio' | 'low_s' | 'high_s'
 *   | 'longest_delta_s', Figures> & {
 *   key: string, name: string, module: string, paired: boolean, reason: string | null,
 *   file?: string | null, first_line?: number | null, last_line?: number | null, number?: number | null,
 *   verdict: string[], status: (string | null)[], within_noise: boolean[], real_but_small: boolean[], basis: string,
 *   depth?: number, children?: boolean, open?: boolean, function?: string, loop?: string | null,
 * } & Record<string, any>} ComparedRow
 */

/** @typedef {{kind: string, key: string | null, name: string, label: string}} Part */
/** @typedef {Part & {delta: number, within_noise: boolean, negligible: boolean}} Step */
/** @typedef {{key: string, label: string, values: (string | null)[], added?: string[][], removed?: string[][]}} Difference */

/**
 * @typedef {object} Comparison
 * @property {ComparedRow[]} rows
 * @property {ComparedRun[]} runs
 * @property {number} baseline
 * @property {number} focus
 * @property {string} by
 * @property {string} pairing
 * @property {string} functions
 * @property {string} time
 * @property {boolean} has_inlining
 * @property {boolean} has_callers
 * @property {boolean} has_call_paths
 * @property {string} basis
 * @property {number} margin
 * @property {string} unit
 * @property {boolean} adds_up
 * @property {boolean} has_thread_times
 * @property {import('../../components/sentence.js').SentencePart[]} sentence_parts
 * @property {string[]} notes
 * @property {Difference[]} differences
 * @property {{from: number, to: number, steps: Step[]} | null} waterfall
 * @property {(Part & {values: number[]})[]} stack
 * @property {string[]} modules
 * @property {number} join_count
 */

/** @typedef {Row & {run: number, member: string, compared_s: number | null}} Member */
/** @typedef {Member & Parameters<typeof import('../../components/code-panel.js').codePanel>[0]} Side */

/** @typedef {{before: number | null, after: number | null, within_noise: boolean}} Pair the baseline's and the focus column's */
/** @typedef {Pair & {line_before: number | null, line_after: number | null, text: string}} ComparedLine */

/**
 * @typedef {ComparedRow & {
 *   reasons: string[], members: Member[][], member_counts: number[], loops?: ComparedRow[], sides?: (Side | null)[],
 *   callers?: (Pair & {key: string | null, label: string, name: string | null})[], lines?: ComparedLine[],
 * }} RowDetails
 */

export {};
