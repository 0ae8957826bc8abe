/* Any runs as columns: what changed between them, and whether it is real. */
import { get } from '../api.js';
import { linkButton } from '../components/controls.js';
import { emptyState } from '../components/states.js';
import { fill, h } from '../dom.js';
import { addRunsButton } from './compare/add-runs.js';
import { sentence } from './compare/answer.js';
import { callsPicture, loadCalls } from './compare/calls.js';
import { HEAT_ROWS } from './compare/heat.js';
import { renderRow } from './compare/row.js';
import { pictureOf, settingsBar } from './compare/settings.js';
import { PARAMS, columnsOf, comparisonQuery } from './compare/state.js';
import { summaryCards } from './compare/summary.js';
import { createTable } from './compare/table.js';

/** @import { Run } from '../types.js' */
/** @import { Comparison, Page } from './compare/types.js' */

export const styles = ['css/insight.css', 'css/compare.css'];
export const params = PARAMS;

/** @param {Page} page */
function nothingChosen(page) {
  return emptyState(
    'Choose runs to compare',
    'They can come from any uploads and projects. The first is the baseline.',
    addRunsButton(page, 'primary'),
    linkButton('All runs', './'),
  );
}

/** @param {Page} page */
export async function render(page) {
  if (!columnsOf(page).length) return { element: h('div', { class: 'page fill' }, nothingChosen(page)) };
  if (page.state.key) return renderRow(page);
  /** @type {Comparison} */
  const comparison = await get('/compare', { ...comparisonQuery(page), limit: HEAT_ROWS }, page.signal);
  const { runs, baseline, focus } = comparison;
  /** @type {Run[]} */
  const ends = await Promise.all([baseline, focus].map((at) => get(`/runs/${runs[at].id}`, {}, page.signal)));
  const picture = pictureOf(page, comparison);
  const flame = h('div');
  const showCalls = async () => {
    const { zoom } = page.state;
    const calls = await loadCalls(page);
    if (zoom === page.state.zoom) fill(flame, callsPicture(page, comparison, calls));
  };
  const [table] = await Promise.all([createTable(page, comparison, ends), picture === 'calls' && showCalls()]);
  const element = h(
    'div',
    { class: 'page fill compare' },
    settingsBar(page, comparison, ends),
    sentence(page, comparison),
    picture === 'calls' ? flame : picture !== 'none' && summaryCards(page, comparison, ends),
    table.elements,
  );
  const title = runs.length === 2 ? `${runs[focus].name} against ${runs[baseline].name}` : undefined;
  /** @param {Set<string>} changed */
  const update = async (changed) => {
    await Promise.all([table.update(changed), picture === 'calls' && changed.has('zoom') && showCalls()]);
  };
  return { element, title, update };
}
