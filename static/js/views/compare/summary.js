/* What stands between the sentence and the table: the runs, the picture, and the notes on both. */
import { chartCard } from '../../charts/frame.js';
import { h } from '../../dom.js';
import { waterfallPicture } from './answer.js';
import { briefDifferences, differencesButton } from './differences.js';
import { basisWords, verdictFootnote } from './figures.js';
import { heatColumns, stackColumn, stackLegend } from './heat.js';
import { repeatsOffer } from './repeats.js';
import { runsTable } from './runs.js';
import { focusSelect, pictureOf } from './settings.js';

/** @import { Run } from '../../types.js' */
/** @import { Comparison, Page } from './types.js' */

/**
 * @param {Page} page
 * @param {Comparison} comparison
 * @param {Run[]} ends
 */
function notes(page, comparison, ends) {
  const { runs, notes: texts } = comparison;
  // The first note is the one on noise, which is what a starred verdict points to.
  const hasStars = verdictFootnote(comparison, runs.map((run) => run.verdict));
  const star = hasStars && (runs[comparison.focus].noise === 'sampling' ? '*' : hasStars.textContent);
  const text = [star, ...texts, runs.length > 1 && 'Grey changes are within noise or the margin.'].filter(Boolean).join(' ');
  return h('p', { class: 'compare-notes' }, text, ' ', repeatsOffer(page, comparison, ends));
}

/**
 * @param {Page} page
 * @param {Comparison} comparison
 * @param {Run[]} ends the baseline's run and the focus column's
 */
export function summaryCards(page, comparison, ends) {
  const { waterfall, runs } = comparison;
  if (!waterfall || pictureOf(page, comparison) === 'bars') {
    const heat = runs.length > 1 ? heatColumns(page, comparison) : [];
    return h(
      'section',
      { class: 'card runs-card' },
      runsTable(page, comparison, comparison.stack.length ? [stackColumn(page, comparison)] : [], heat),
      stackLegend(page, comparison),
      h('div', { class: 'runs-foot' }, notes(page, comparison, ends), differencesButton(comparison)),
    );
  }
  const left = h(
    'section',
    { class: 'card runs-card' },
    runsTable(page, comparison),
    runs.length === 2 && briefDifferences(comparison),
    h('div', { class: 'runs-foot' }, notes(page, comparison, ends), runs.length > 2 && differencesButton(comparison)),
  );

  const title = `What changed ${basisWords(comparison)}`.trim();
  const right = chartCard(
    { title, actions: focusSelect(page, comparison) },
    waterfallPicture(page, comparison, waterfall),
  );
  return h('div', { class: 'compare-cards' }, left, right);
}
