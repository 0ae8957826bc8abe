/* What differs between the runs besides their times: machine, threads, compiler, flags. */
import { spacer, toolbar } from '../../components/layout.js';
import { popover } from '../../components/popover.js';
import { h } from '../../dom.js';
import { count } from '../../format.js';
import { longText } from '../../insight/long-text.js';

/** @import { Comparison, Difference } from './types.js' */

const BRIEF_DIFFERENCES = 5;
const BRIEF_FLAGS = 3;
const NAMED_RUNS = 4;
const LONGEST_WHOLE = 30;
const UNKNOWN = 'not known';
const ALIKE_FLAGS = 'Written differently, but none that matters is added or removed';

/**
 * @param {Difference} difference
 * @param {number} at
 * @param {number} most flags of each sign
 */
function flagChanges({ added = [], removed = [] }, at, most = Infinity) {
  /** @type {(flags: string[] | undefined, tag: 'ins' | 'del', word: string) => import('../../dom.js').Child} */
  const listed = (flags, tag, word) =>
    flags?.length
      ? h(
          'div',
          { class: 'flags' },
          h('span', { class: 'muted' }, word),
          flags.slice(0, most).map((flag) => [' ', h(tag, null, flag)]),
          flags.length > most && h('span', { class: 'muted' }, ` and ${count(flags.length - most)} more`),
        )
      : null;
  const lines = [listed(added[at], 'ins', 'added'), listed(removed[at], 'del', 'removed')];
  return lines.some(Boolean) ? h('div', null, ...lines) : null;
}

/**
 * Two long texts without the words and folders that both start with, so that the difference is in sight.
 * @param {string[]} texts
 */
function fromFirstDifference(texts) {
  const [first, second] = texts.map((text) => text.split(/(?<=[ /])/));
  const shared = first.findIndex((word, index) => word !== second[index]);
  if (shared < 1 || shared >= second.length || texts.every((text) => text.length <= LONGEST_WHOLE)) return texts;
  return [first, second].map((words) => `…${words.slice(shared).join('')}`);
}

/**
 * Each value of one difference, with the runs that have it; the baseline's is first.
 * @param {Comparison} comparison
 * @param {Difference} difference
 */
function valueLines({ runs, baseline }, difference) {
  /** @type {Map<string | null, number[]>} */
  const columns = new Map([[difference.values[baseline], []]]);
  difference.values.forEach((value, at) => columns.set(value, [...(columns.get(value) ?? []), at]));
  return [...columns].map(([value, ats]) => {
    const names = ats.map((at) => runs[at].name);
    const more = names.length > NAMED_RUNS && ` and ${count(names.length - NAMED_RUNS)} more`;
    return [
      h('dt', { title: names.join(', ') }, names.slice(0, NAMED_RUNS).join(', '), more),
      h('dd', null, flagChanges(difference, ats[0]) ?? (difference.added ? longText(value) : value) ?? UNKNOWN),
    ];
  });
}

/** @param {Comparison} comparison */
export function differencesButton(comparison, label = `What else differs (${comparison.differences.length})`) {
  const sections = () =>
    comparison.differences.map((difference) => [
      h('h3', null, difference.label),
      h('dl', { class: 'facts' }, valueLines(comparison, difference)),
    ]);
  const content = () => h('div', { class: 'differences', tabindex: 0 }, sections());
  return comparison.differences.length > 0 && popover(label, content, { kind: 'quiet', icon: 'down' });
}

/**
 * For two runs: a line for each of the first differences.
 * @param {Comparison} comparison
 */
export function briefDifferences(comparison) {
  const { differences, baseline, focus } = comparison;
  /** @param {Difference} difference */
  const line = (difference) => {
    const values = [baseline, focus].map((at) => difference.values[at] ?? UNKNOWN);
    const [before, after] = fromFirstDifference(values).map((text, side) =>
      h('span', { class: 'clip', title: values[side] }, text),
    );
    const change = h('div', { class: 'from-to' }, before, h('span', { class: 'faint' }, '→'), after);
    const alike = difference.added && !values.includes(UNKNOWN) && h('span', { class: 'muted' }, ALIKE_FLAGS);
    const words = flagChanges(difference, focus, BRIEF_FLAGS) ?? (alike || change);
    return [h('dt', null, difference.label), h('dd', null, words)];
  };
  if (!differences.length)
    return h('p', { class: 'muted' }, 'The reports state no other difference between these runs.');
  const label = differences.length > BRIEF_DIFFERENCES ? `All ${differences.length} in full` : 'In full';
  return h(
    'div',
    { class: 'brief-differences' },
    toolbar(h('h2', null, 'What else differs'), spacer(), differencesButton(comparison, label)),
    h('dl', { class: 'facts' }, differences.slice(0, BRIEF_DIFFERENCES).map(line)),
  );
}
