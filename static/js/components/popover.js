/* A button that opens a panel: a menu, a list of ticks, a note. */
import { h } from '../dom.js';
import { button } from './controls.js';

/** @import { Child } from '../dom.js' */
/** @import { ButtonOptions } from './controls.js' */

const MARGIN = 8;

/**
 * Puts the panel under its button, or above it where there is more room.
 * @param {HTMLElement} panel
 * @param {DOMRect} anchor
 */
function place(panel, anchor) {
  const below = innerHeight - anchor.bottom;
  const downward = below >= panel.offsetHeight + MARGIN || below >= anchor.top;
  panel.style.maxHeight = `${(downward ? below : anchor.top) - 2 * MARGIN}px`;
  panel.style.top = `${downward ? anchor.bottom + 4 : anchor.top - 4 - panel.offsetHeight}px`;
  const fits = anchor.left + panel.offsetWidth + MARGIN < innerWidth;
  panel.style.left = `${fits ? anchor.left : Math.max(MARGIN, anchor.right - panel.offsetWidth)}px`;
}

/** @param {KeyboardEvent} event */
function moveFocus(event) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step || !(event.currentTarget instanceof Element)) return;
  event.preventDefault();
  const stops = /** @type {HTMLElement[]} */ ([...event.currentTarget.querySelectorAll('a, button, input')]);
  stops[stops.findIndex((stop) => stop === event.target) + step]?.focus();
}

/**
 * Escape, a click elsewhere and a click on a `.button` in the panel close it.
 * @param {string} label
 * @param {() => Child | Promise<Child>} content called each time that the panel opens
 * @param {ButtonOptions} [options]
 */
export function popover(label, content, options) {
  /** @type {AbortController | null} */
  let opened = null;
  const trigger = button(label, () => (opened ? opened.abort() : open()), options);
  const element = h('span', { class: 'popover' }, trigger);
  trigger.ariaExpanded = 'false';

  async function open() {
    const children = await content();
    if (opened) return;
    const closer = (opened = new AbortController());
    const { signal } = closer;
    const panel = h('div', { class: 'popover-panel' }, children);
    element.append(panel);
    place(panel, trigger.getBoundingClientRect());
    trigger.ariaExpanded = 'true';
    signal.onabort = () => {
      if (panel.contains(document.activeElement)) trigger.focus();
      panel.remove();
      trigger.ariaExpanded = 'false';
      opened = null;
    };
    /** @param {Event} event */
    const closeIfOutside = (event) => event.composedPath().includes(element) || closer.abort();
    for (const type of ['pointerdown', 'focusin', 'wheel']) addEventListener(type, closeIfOutside, { signal });
    addEventListener('keydown', (event) => event.key === 'Escape' && closer.abort(), { signal });
    element.addEventListener('keydown', moveFocus, { signal });
    panel.addEventListener('click', ({ target }) => {
      if (target instanceof Element && target.closest('.button')) setTimeout(() => closer.abort());
    });
  }

  return element;
}
