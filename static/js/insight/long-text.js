import { h } from '../dom.js';

const LONGEST_PLAIN = 90;

/**
 * A text such as compile flags, which is folded to one line if it is long.
 * @param {string | null | undefined} text
 */
export function longText(text) {
  if (!text || text.length <= LONGEST_PLAIN) return text;
  return h('details', { class: 'long-text' }, h('summary', { class: 'clip' }, h('span', null, text)), text);
}
