/* The bar above every view. */
import { copyText } from '../components/clipboard.js';
import { button, linkButton } from '../components/controls.js';
import { icon } from '../components/icons.js';
import { h } from '../dom.js';
import { NAVIGATED, currentQuery, href, navigate, queryString } from '../url.js';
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

/** @param {Session} session */
export function topBar(session) {
  const links = new Map([['runs', linkButton('Runs', './', { kind: 'quiet' })]]);
  if (session.can_edit) links.set('import', linkButton('Import', href('import'), { kind: 'quiet' }));
  const markCurrent = () => {
    for (const [view, link] of links) link.ariaCurrent = view === currentView() ? 'page' : null;
  };
  markCurrent();
  addEventListener(NAVIGATED, markCurrent);
  addEventListener('keydown', focusSearch);
  const copied = session.share_token ? 'Link copied. It lets others view, not edit.' : 'Link copied.';
  return h(
    'header',
    { class: 'top-bar' },
    h(
      'a',
      { class: 'brand', href: './', title: `loopscope ${session.version}` },
      h('img', { src: 'icon.svg', alt: '', width: 20, height: 20 }),
      'loopscope',
    ),
    h('nav', { 'aria-label': 'Main' }, [...links.values()]),
    h('span', { class: 'spacer' }),
    !session.can_edit && h('span', { class: 'badge' }, 'View only'),
    searchForm(),
    button('Copy link', () => copyText(shareLink(session), copied), { icon: 'link' }),
  );
}
