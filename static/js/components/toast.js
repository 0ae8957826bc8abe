/* One short message at a time, at the foot of the window. */
import { fill, h } from '../dom.js';
import { errorText } from '../format.js';

const BRIEF_MS = 3000;
const LONG_MS = 12000;

const element = h('div', { class: 'toast', role: 'status' });
document.body.append(element);
let timer = 0;

/**
 * @param {string} message
 * @param {{label: string, run: () => unknown}} [action]
 */
export function toast(message, action) {
  const act = () => {
    fill(element);
    return action?.run();
  };
  fill(element, message, action && h('button', { type: 'button', onclick: act }, action.label));
  clearTimeout(timer);
  timer = setTimeout(() => fill(element), action ? LONG_MS : BRIEF_MS);
}

/** @param {unknown} error */
export function showError(error) {
  toast(errorText(error), { label: 'Dismiss', run: () => {} });
}
