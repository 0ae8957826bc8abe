/* The answer: the server's sentence, and the waterfall that draws it. */
import { waterfallChart } from '../../charts/bars.js';
import { answer, strong } from '../../components/layout.js';
import { h } from '../../dom.js';
import { measureOf } from './figures.js';
import { openHref } from './state.js';

/** @import { Comparison, Page, Step } from './types.js' */

const MOST_ROW_STEPS = 6;
const LEAST_STEP = 0.001; // of the baseline's total
const SIGNED_FIGURE = '[+−][\\d.,]+\\s(?:s|points)';

/** @param {string} text */
const literal = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

/**
 * In the sentence, the runs stand out, the rows are links and the changes have their colours.
 * @param {Page} page
 * @param {Comparison} comparison
 */
export function sentence(page, { sentence: text, runs, waterfall }) {
  const rows = (waterfall?.steps ?? []).filter((step) => step.key);
  const names = [...rows.map((row) => row.label), ...runs.map((run) => run.name)]
    .filter(Boolean)
    .sort((a, b) => b.length - a.length);
  const pattern = new RegExp(
    `(?<![^\\s(])(${[...names.map(literal), SIGNED_FIGURE].join('|')})(?=[,.;)]?(?:[\\s,.;]|$))`,
  );
  /** @param {string} words */
  const marked = (words) => {
    const [row, namesake] = rows.filter(({ label }) => label === words);
    if (row && !namesake) return h('a', { href: openHref(page, row.key), title: row.name }, words);
    if (names.includes(words)) return strong(words);
    return h('span', { class: `number ${words.startsWith('+') ? 'slower' : 'faster'}` }, words);
  };
  return answer(
    text
      .split(pattern)
      .map((words, index) => (index % 2 ? marked(words) : words.replace(/(?<=\d) (?=s\b)/g, '\u00a0'))),
  );
}

/**
 * The largest steps; the rest are added to the others of their sign, so that the table stays in sight.
 * @param {Step[]} steps
 * @param {number} margin the smallest change that matters, in the steps' unit
 * @returns {Step[]}
 */
function fewSteps(steps, margin) {
  const kept = steps.filter((step) => step.kind === 'row').slice(0, MOST_ROW_STEPS);
  const rest = steps.filter((step) => step.kind !== 'remainder' && !kept.includes(step));
  /** @type {(label: string, sign: number) => Step} */
  const others = (label, sign) => {
    const delta = rest.reduce((sum, step) => sum + (step.delta * sign > 0 ? step.delta : 0), 0);
    return { kind: 'others', key: null, name: label, label, delta, within_noise: Math.abs(delta) <= margin };
  };
  const remainder = steps.filter((step) => step.kind === 'remainder');
  return [...kept, others('Others, slower', 1), others('Others, faster', -1), ...remainder];
}

/**
 * @param {Page} page
 * @param {Comparison} comparison
 * @param {NonNullable<Comparison['waterfall']>} waterfall
 */
export function waterfallPicture(page, comparison, { from, to, steps }) {
  const [before, after] = [comparison.baseline, comparison.focus].map((at) => comparison.runs[at].name);
  const { label, unit } = measureOf(comparison);
  const shown = fewSteps(steps, (from * comparison.margin) / 100).filter(
    (step) => step.key || Math.abs(step.delta) > from * LEAST_STEP,
  );
  return waterfallChart({
    label: `From ${before} to ${after}`,
    axis: { label, unit },
    start: { label: before, value: from },
    end: { label: after, value: to },
    steps: shown.map((step) => ({
      label: step.label,
      title: step.name,
      value: step.delta,
      href: openHref(page, step.key),
      color: step.within_noise ? 'var(--neutral)' : undefined,
    })),
  });
}
