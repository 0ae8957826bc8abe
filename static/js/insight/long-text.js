import { h } from '../dom.js';

const LONGEST_PLAIN = 90;

/**
 * A browser would otherwise end a line after a flag's dash.
 * @param {string} text
 */
const withWholeFlags = (text) =>
  text.split(/((?<!\S)-\S+)/).map((part, index) => (index % 2 ? h('span', { class: 'whole-word' }, part) : part));

/**
 * A text such as compile flags, which is folded to one line if it is long.
 * @param {string | null | undefined} text
 */
export function longText(text) {
  if (!text) return text;
  if (text.length <= LONGEST_PLAIN) return withWholeFlags(text);
  const summary = h('summary', { class: 'clip' }, h('span', null, text));
  return h('details', { class: 'long-text' }, summary, withWholeFlags(text));
}
