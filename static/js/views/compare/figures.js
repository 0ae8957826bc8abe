/* How a change is written and coloured, the same all over the page. */
import { badge } from '../../components/layout.js';
import { classes, h } from '../../dom.js';
import { MISSING, figure, known, ratio, seconds, signed, sourcePlace } from '../../format.js';
import { measureOf } from '../../measures.js';
import { moduleName, shortName } from '../../names.js';

/** @import { Figure } from '../../format.js' */
/** @import { ComparedRow, Comparison } from './types.js' */

const TELLING_CHANGE = 0.02; // of the baseline's total
const HEAT_STEPS = 5; // as in compare.css

/** Where a row's times were taken, by its `basis`. @type {Record<string, string>} */
export const BASIS_WORDS = { share: '', longest: 'on the longest thread', maximum: 'at the maximum over threads' };

/** @param {Comparison} comparison */
const basisOf = ({ basis, adds_up: addsUp, has_thread_times: perThread, time }) =>
  !addsUp && time === 'own' ? 'maximum' : basis === 'longest' && perThread ? 'longest' : 'share';

/** @param {Comparison} comparison */
export const basisWords = (comparison) =>
  [comparison.time === 'total' && 'with callees', BASIS_WORDS[basisOf(comparison)]].filter(Boolean).join(' ');

/**
 * Marks a row whose times are not what its column's heading says.
 * @param {Comparison} comparison
 * @param {ComparedRow} row
 */
export function basisBadge(comparison, { basis }) {
  const help =
    basis === 'share'
      ? 'This row shows its share of the run: its time on one thread is not known, and maxima cannot be added.'
      : `This row shows its time ${BASIS_WORDS[basis]}.`;
  return basis !== basisOf(comparison) && badge(basis, '', help);
}

/**
 * The class of a change: grey within noise.
 * @param {Figure} delta
 * @param {boolean} withinNoise
 */
export const tone = (delta, withinNoise) => (withinNoise || !delta ? 'faint' : delta > 0 ? 'slower' : 'faster');

/** @type {(comparison: Comparison, row: ComparedRow, at: number) => number | null} */
export const deltaOf = (comparison, row, at) => row[measureOf(comparison).delta][at];

/** @type {(comparison: Comparison, row: ComparedRow, at: number) => string} */
export const toneOf = (comparison, row, at) => tone(deltaOf(comparison, row, at), row.within_noise[at]);

/** @type {(low: Figure, high: Figure, format?: (value: number) => string) => string} */
export const interval = (low, high, format = figure) =>
  known(low) && known(high) ? `${signed(low, format)} to ${signed(high, format)}` : MISSING;

/**
 * Exact counts have none.
 * @type {(comparison: Comparison, row: ComparedRow, at: number) => boolean}
 */
export const hasInterval = (comparison, row, at) => known(row[measureOf(comparison).low][at]) && comparison.runs[at].noise !== 'none';

/**
 * A row's change in a column, in a few lines for a tooltip.
 * @param {Comparison} comparison
 * @param {ComparedRow} row
 * @param {number} at
 */
export function changeTitle(comparison, row, at) {
  const { value, low, high, format } = measureOf(comparison);
  const [before, after] = [comparison.baseline, at].map((column) => row[value][column]);
  if (!known(before) && !known(after)) return 'In neither this run nor the baseline';
  return [
    `From ${known(before) ? format(before) : 'absent'} to ${known(after) ? format(after) : 'absent'}`,
    known(row.ratio[at]) && `${ratio(row.ratio[at])} the baseline`,
    hasInterval(comparison, row, at) && `95% interval: ${interval(row[low][at], row[high][at], format)}`,
    row.real_but_small[at] ? 'Real, but small' : row.within_noise[at] && 'Within noise or the margin',
  ]
    .filter(Boolean)
    .join('\n');
}

/**
 * The attributes of a change on a ground that deepens with its ratio, and is deepest at twice or half the time.
 * A change that is slight beside the whole run stays pale, whatever its ratio.
 * @param {Comparison} comparison
 * @param {ComparedRow} row
 * @param {number} at
 */
export function heatProps(comparison, row, at) {
  const factor = row.ratio[at];
  const total = comparison.runs[comparison.baseline][measureOf(comparison).total] ?? 100;
  const weight = total ? Math.abs(deltaOf(comparison, row, at) ?? 0) / (total * TELLING_CHANGE) : 1;
  return {
    class: classes('heat', toneOf(comparison, row, at)),
    'data-heat': Math.round(HEAT_STEPS * Math.min(1, weight, known(factor) ? Math.abs(Math.log2(factor)) : 1)),
    // A screen has hundreds of these, and few are ever pointed at.
    onpointerenter: (/** @type {any} */ { target }) => (target.title = changeTitle(comparison, row, at)),
  };
}

/** @type {Record<string, string>} */
const VERDICT_HELP = {
  same: 'The change’s whole 95% interval lies within the margin.',
  faster: 'The change exceeds the margin, and its 95% interval excludes zero.',
  slower: 'The change exceeds the margin, and its 95% interval excludes zero.',
  unsure: 'These runs cannot tell the change from noise. Compare repeats to settle it.',
};

const SAMPLING_CAVEAT = 'Rests on sampling error alone.';

/** @type {(verdict: string, noise: string) => boolean} */
const restsOnSampling = (verdict, noise) => noise === 'sampling' && verdict !== 'unsure';

/**
 * @param {string} verdict
 * @param {boolean} isSmall whether it is real, but small
 * @param {import('./types.js').ComparedRun} run
 */
export function verdictBadge(verdict, isSmall, { noise }) {
  if (isSmall) return badge('real, but small', '', 'The repeats show a change, which may not reach the margin.');
  const kind = verdict === 'faster' || verdict === 'slower' ? verdict : '';
  if (noise === 'none') return badge(verdict, kind, 'The counts are exact, so only the margin decides.');
  return restsOnSampling(verdict, noise)
    ? badge(`${verdict}*`, kind, `${SAMPLING_CAVEAT} Runs also vary from one to the next: compare repeats to be sure.`)
    : badge(verdict, kind, VERDICT_HELP[verdict]);
}

/**
 * The footnote to the verdicts that have a star.
 * @param {Comparison} comparison
 * @param {string[]} verdicts by column
 */
export const verdictFootnote = ({ runs, baseline }, verdicts) =>
  runs.some(({ noise }, at) => at !== baseline && restsOnSampling(verdicts[at], noise)) &&
  h('p', { class: 'verdict-footnote' }, `* ${SAMPLING_CAVEAT}`);

export const baselineBadge = () => badge('baseline', 'accent', 'Changes are measured from this run.');

/** @param {string | null} status */
export const statusBadge = (status) =>
  status &&
  badge(status, 'warning', status === 'new' ? 'The baseline lacks this row.' : 'Only the baseline has this row.');

/**
 * A flag on a change that the longest thread does not bear out.
 * @param {Comparison} comparison
 * @param {ComparedRow} row
 * @param {number} at
 */
export function otherStory(comparison, row, at) {
  const delta = row.longest_delta_s[at];
  if (!known(delta)) return null;
  const where = comparison.has_thread_times ? 'On the longest thread' : 'At its maximum over threads';
  return `${where}, it changes by ${signed(delta, seconds)}.`;
}

/**
 * A row's short name; a loop's has its place.
 * @param {string} by
 * @param {ComparedRow} row
 * @param {number} [room]
 */
export function labelOf(by, row, room) {
  if (by === 'module') return moduleName(row.name);
  if (by !== 'loop') return shortName(row.name, room);
  return [sourcePlace(row) || 'Loop', row.name && shortName(row.name, room)].filter(Boolean).join(' in ');
}
