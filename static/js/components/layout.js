/* The blocks that pages are made of. */
import { classes, h } from '../dom.js';
import { shortName } from '../names.js';

/** @import { Child } from '../dom.js' */

/**
 * The sentence that a page opens with. Put its key words in `strong`.
 * @param {...Child} children
 */
export const answer = (...children) => h('p', { class: 'answer' }, ...children);

/** @param {...Child} children */
export const strong = (...children) => h('strong', null, ...children);

/** @param {...Child} children */
export const toolbar = (...children) => h('div', { class: 'toolbar' }, ...children);

/** Pushes what follows it in a toolbar to the right. */
export const spacer = () => h('span', { class: 'spacer' });

/**
 * @param {{title?: Child, actions?: Child}} head
 * @param {...Child} children
 */
export function card({ title, actions }, ...children) {
  const head = title && h('div', { class: 'card-head' }, h('h2', null, title), spacer(), actions);
  return h('section', { class: 'card' }, head, ...children);
}

/**
 * @param {Child} text
 * @param {'accent' | 'faster' | 'slower' | 'warning' | ''} [kind]
 * @param {string} [title]
 */
export const badge = (text, kind, title) => h('span', { class: classes('badge', kind), title }, text);

/**
 * @param {Child} text
 * @param {'warning' | 'error'} [kind]
 */
export const notice = (text, kind) => h('p', { class: classes('notice', kind) }, text);

/**
 * Labels and values in two columns. Pairs without a value are left out.
 * @param {[string, Child][]} pairs
 */
export function facts(pairs) {
  const given = pairs.filter(([, value]) => value || value === 0);
  return h(
    'dl',
    { class: 'facts' },
    given.map(([label, value]) => [h('dt', null, label), h('dd', null, value)]),
  );
}

/**
 * A function's short name, with the whole name as its tooltip; a link if `href` is given.
 * @param {string | null} name
 * @param {{href?: string, room?: number}} [options]
 */
export function functionName(name, { href, room } = {}) {
  return h(href ? 'a' : 'span', { href, title: name }, shortName(name, room));
}
