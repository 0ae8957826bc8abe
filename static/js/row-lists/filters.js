/* The filters that the function tree and the loops index share. */
import { button, searchBox, select } from '../components/controls.js';
import { emptyState } from '../components/states.js';
import { fill, h } from '../dom.js';
import { percent } from '../format.js';
import { GRID_PARAMS } from '../grid/grid.js';
import { live, number, text } from '../url.js';

/** @import { Child } from '../dom.js' */
/** @import { RunPage } from '../view.js' */

/** @typedef {{name: string, coverage: number | null, time_s: number | null, functions: number, loops: number}} Module */

export const ROW_PARAMS = { ...GRID_PARAMS, q: live(text()), module: live(text()), min_coverage: live(number()) };

const COVERAGE_STEPS = [0, 0.01, 0.1, 0.5, 1, 5];

/** @param {RunPage<typeof ROW_PARAMS>} page */
export function filterQuery(page) {
  const { q, module, min_coverage: least } = page.state;
  return { q, module, min_coverage: least || null };
}

/**
 * @param {RunPage<typeof ROW_PARAMS>} page
 * @param {Module[]} modules
 */
function moduleSelect(page, modules) {
  const { module } = page.state;
  const options = modules
    .filter(({ name }) => name)
    .map(({ name, coverage }) => ({ value: name, label: `${name} (${percent(coverage)})` }));
  if (module && !options.some(({ value }) => value === module)) options.push({ value: module, label: module });
  return select('Module', [{ value: '', label: 'All modules' }, ...options], module, (name) =>
    page.set({ module: name }),
  );
}

/** @param {RunPage<typeof ROW_PARAMS>} page */
function coverageSelect(page) {
  const { min_coverage: least } = page.state;
  const options = [...new Set([...COVERAGE_STEPS, least])].map((step) => ({
    value: String(step),
    label: step ? `At least ${step}%` : 'Any coverage',
  }));
  return select('Least coverage', options, String(least), (step) => page.set({ min_coverage: Number(step) }));
}

/**
 * The controls, and `show`, which brings them in step with the URL.
 * @param {RunPage<typeof ROW_PARAMS>} page
 * @param {string} searchLabel
 * @param {Module[]} modules
 * @param {{more?: () => Child, withSearch?: () => object}} options the view's own filters, and what else a search sets
 */
export function filterBar(page, searchLabel, modules, { more, withSearch }) {
  const search = searchBox(searchLabel, page.state.q, (q) =>
    page.set({ q, ...withSearch?.() }, { replace: Boolean(page.state.q) }),
  );
  const lists = h('span', { class: 'toolbar' });
  const show = () => {
    const focused = [...lists.children].findIndex((list) => list === document.activeElement);
    search.show(page.state.q);
    fill(lists, modules.some(({ name }) => name) && moduleSelect(page, modules), coverageSelect(page), more?.());
    lists.querySelectorAll('select')[focused]?.focus();
  };
  show();
  return { controls: [search, lists], show };
}

/**
 * @param {RunPage<any>} page
 * @param {string} nouns
 */
export function nothingMatches(page, nouns) {
  const clear = () => page.set({ q: '', module: '', min_coverage: 0, level: '', limited_by: '' });
  return emptyState(
    `No ${nouns} match`,
    'The search reads names, loop numbers and source files.',
    button('Clear the filters', clear),
  );
}
