/* The top of a list: its hottest rows, as shares of the whole run. */
import { get } from '../api.js';
import { shareBar } from '../charts/bars.js';
import { OTHER_COLOR, seriesColor } from '../colors.js';
import { fill, h } from '../dom.js';
import { known, percent, plural } from '../format.js';

/** @import { Bar } from '../charts/bars.js' */
/** @import { Child } from '../dom.js' */
/** @import { List } from '../types.js' */
/** @import { Query } from '../url.js' */
/** @typedef {import('../view.js').RunPage<any>} Page */

const SUMMARY_ROWS = 8;
const SAMPLE_ROWS = 50;
const ROUNDING = 0.05;

/**
 * Enough of the hottest rows to tell which columns have values.
 * @param {Page} page
 * @param {string} path
 * @param {Query} [query]
 * @returns {Promise<List>}
 */
export const loadHottest = (page, path, query) => get(path, { ...query, limit: SAMPLE_ROWS, labels: true }, page.signal);

/**
 * What `describe` makes of the hottest rows of the chosen module. `update` follows a change of module.
 * @param {Page} page
 * @param {(module: string) => Promise<List>} load
 * @param {(hottest: List, module: string) => Child} describe is given at least one row
 */
export async function moduleSummary(page, load, describe) {
  const element = h('div', { class: 'stack' });
  const update = async () => {
    const { module } = page.state;
    const hottest = await load(module);
    if (module !== page.state.module) return;
    element.hidden = !hottest.total;
    fill(element, hottest.total > 0 && describe({ ...hottest, rows: hottest.rows.slice(0, SUMMARY_ROWS) }, module));
  };
  await update();
  return { element, update };
}

/**
 * " The hottest 8 of 120 functions take 93.0%.", unless those are all.
 * @param {Bar[]} parts
 * @param {number} total
 * @param {string} noun
 */
export function togetherText(parts, total, noun) {
  return total > parts.length && ` The hottest ${parts.length} of ${plural(total, noun)} take ${percent(sumOf(parts))}.`;
}

/** @param {{value: number | null}[]} parts */
export const sumOf = (parts) => parts.reduce((sum, part) => sum + (part.value ?? 0), 0);

/**
 * @param {string} label
 * @param {Bar[]} parts whose values are coverages
 */
export function hottestBar(label, parts) {
  if (!parts.some((part) => known(part.value))) return null;
  const rest = 100 - sumOf(parts);
  return shareBar({
    label,
    axis: { label: 'Coverage', unit: '%' },
    format: percent,
    legend: [],
    parts: [
      ...parts.map((part) => ({ ...part, color: part.color ?? seriesColor(0) })),
      { label: 'The rest of the run', value: rest > ROUNDING ? rest : null, color: OTHER_COLOR },
    ],
  });
}
