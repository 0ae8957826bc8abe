/* The answer: the server's sentence, and the waterfall that draws it. */
import { waterfallChart } from '../../charts/bars.js';
import { answer } from '../../components/layout.js';
import { sentenceParts } from '../../components/sentence.js';
import { measureOf } from '../../measures.js';
import { openHref } from './state.js';

/** @import { Comparison, Page } from './types.js' */

/** @type {(page: Page, comparison: Comparison) => HTMLElement} */
export const sentence = (page, comparison) =>
  answer(sentenceParts(comparison.sentence_parts, ({ key }) => openHref(page, key ?? null)));

/**
 * @param {Page} page
 * @param {Comparison} comparison
 * @param {NonNullable<Comparison['waterfall']>} waterfall
 */
export function waterfallPicture(page, comparison, { from, to, steps }) {
  const [before, after] = [comparison.baseline, comparison.focus].map((at) => comparison.runs[at].name);
  const { label, unit, tick } = measureOf(comparison);
  const shown = steps.filter((step) => !step.negligible);
  return waterfallChart({
    label: `From ${before} to ${after}`,
    axis: { label, unit, tick },
    format: tick,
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
