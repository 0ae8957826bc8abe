/* The server's sentences, from their parts: names stand out, rows are links and changes have their colours. */
import { classes, h } from '../dom.js';
import { href } from '../url.js';

/**
 * @typedef {object} SentencePart
 * @property {'text' | 'figure' | 'run' | 'row' | 'link'} kind
 * @property {string} text
 * @property {'slower' | 'faster'} [tone]
 * @property {number} [run]
 * @property {string} [key]
 * @property {string} [title]
 * @property {string} [href]
 */

/** @type {(part: SentencePart) => string | undefined} */
const rowPage = ({ run, key }) => (run && key ? href('row', { run, key }) : undefined);

/**
 * `answer(sentenceParts(reply.sentence_parts))`
 * @param {SentencePart[]} parts
 * @param {typeof rowPage} [rowHref] where a row leads, if not to its page in its run
 */
export function sentenceParts(parts, rowHref = rowPage) {
  return parts.map((part) => {
    const { kind, text, tone, title } = part;
    if (kind === 'text') return text;
    if (kind === 'figure') return h('span', { class: classes('number', tone) }, text.replaceAll(' ', '\u00a0'));
    const address = kind === 'row' ? rowHref(part) : part.href;
    return h(address ? 'a' : 'strong', { href: address, title }, text);
  });
}
