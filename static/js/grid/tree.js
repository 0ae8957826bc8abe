/* Which rows of a tree are open. The URL's `open` lists keys, "-KEY" for a row that was closed by hand, and the
 * words that the route knows, such as "all". */

/** @import { Page } from '../view.js' */
/** @import { Pages } from './pages.js' */

const RULES = ['all', 'hot'];

/** @param {Page<any>} page */
const openWords = (page) => new Set(String(page.state.open).split(',').filter(Boolean));

/**
 * A grid's `onToggle`.
 * @param {Page<any>} page
 * @param {{key: string, open?: boolean}} row
 */
export function toggleRow(page, { key, open }) {
  const words = openWords(page);
  const openByRule = page.state.q || RULES.some((rule) => words.has(rule));
  for (const word of [key, `-${key}`, 'none']) words.delete(word);
  if (open ? openByRule : !words.has('all')) words.add(open ? `-${key}` : key);
  page.set({ open: [...words].join(',') || 'none' });
}

/**
 * The URL's `open` with `keys` open too.
 * @param {Page<any>} page
 * @param {string[]} keys
 */
export function withOpen(page, keys) {
  const words = openWords(page);
  if (!words.has('all')) for (const key of keys) words.add(key).delete('none');
  return [...words].join(',');
}

/**
 * The URL's `open` for a new search: a row that was closed by hand would hide its matches.
 * @param {Page<any>} page
 */
export const withoutClosed = (page) => [...openWords(page)].filter((word) => !word.startsWith('-')).join(',');

/**
 * The indexes of the rows that hold the one at `index`, nearest first.
 * @param {Pages} pages
 * @param {number} index of a row that has come
 */
export async function* rowsAbove(pages, index) {
  for (let depth = pages.row(index)?.depth; depth > 0 && index-- > 0; ) {
    if (!pages.row(index)) await pages.load(index, index + 1);
    if (pages.row(index).depth >= depth) continue;
    depth = pages.row(index).depth;
    yield index;
  }
}
