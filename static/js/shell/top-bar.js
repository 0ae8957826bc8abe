/* The bar above every view. */
import { copyText } from '../components/clipboard.js';
import { button, linkButton } from '../components/controls.js';
import { icon } from '../components/icons.js';
import { popover } from '../components/popover.js';
import { h } from '../dom.js';
import { HOME, NAVIGATED, currentQuery, href, navigate, queryString, saved } from '../url.js';
import { currentView } from './router.js';

/** @import { Session } from '../types.js' */

/**
 * The current view's address for someone else. A token in it can view and never edit.
 * @param {Session} session
 */
function shareLink(session) {
  const base = session.public_url?.replace(/\/?$/, '/') ?? location.origin + location.pathname;
  return base + queryString({ ...currentQuery(), token: session.share_token });
}

function searchForm() {
  const label = 'Find a function in all runs';
  const input = h('input', { class: 'input', type: 'search', placeholder: label, 'aria-label': label });
  /** @param {Event} event */
  const submit = (event) => {
    event.preventDefault();
    navigate(href('search', { q: input.value.trim() }));
    input.value = '';
  };
  return h('form', { class: 'search', role: 'search', onsubmit: submit }, icon('search'), input);
}

/**
 * "/" goes to the view's search box, or else to the bar's.
 * @param {KeyboardEvent} event
 */
function focusSearch(event) {
  if (event.key !== '/' || (event.target instanceof Element && event.target.closest('input, textarea'))) return;
  const box = document.querySelector('main .search input') ?? document.querySelector('.search input');
  event.preventDefault();
  if (box instanceof HTMLInputElement) box.select();
}

/** @type {(session: Session, address: string) => HTMLElement} */
const brand = ({ version }, address) =>
  h(
    'a',
    { class: 'brand', href: address, title: `loopscope ${version}` },
    h('img', { src: import.meta.resolve('../../icon.svg'), alt: '', width: 20, height: 20 }),
    'loopscope',
  );

/**
 * @param {Session} session
 * @param {import('../url.js').Saved} file
 */
function savedBar(session, { start, left_out: leftOut }) {
  const lines = () => h('ul', { class: 'run-warnings left-out' }, leftOut.map((line) => h('li', null, line)));
  return h(
    'header',
    { class: 'top-bar' },
    brand(session, HOME + start),
    start.includes('view=compare') && linkButton('Comparison', HOME + start, { kind: 'quiet' }),
    h('span', { class: 'spacer' }),
    h('span', { class: 'badge' }, 'Saved report'),
    popover('What is left out', lines, { kind: 'quiet' }),
  );
}

/** @param {Session} session */
export function topBar(session) {
  addEventListener('keydown', focusSearch);
  if (saved) return savedBar(session, saved);
  const links = new Map([['runs', linkButton('Runs', './', { kind: 'quiet' })]]);
  if (session.can_edit) links.set('import', linkButton('Import', href('import'), { kind: 'quiet' }));
  const markCurrent = () => {
    for (const [view, link] of links) link.ariaCurrent = view === currentView() ? 'page' : null;
  };
  markCurrent();
  addEventListener(NAVIGATED, markCurrent);
  const copied = session.share_token ? 'Link copied. It lets others view, not edit.' : 'Link copied.';
  return h(
    'header',
    { class: 'top-bar' },
    brand(session, HOME),
    h('nav', { 'aria-label': 'Main' }, [...links.values()]),
    h('span', { class: 'spacer' }),
    !session.can_edit && h('span', { class: 'badge' }, 'View only'),
    searchForm(),
    button('Copy link', () => copyText(shareLink(session), copied), { icon: 'link' }),
  );
}
