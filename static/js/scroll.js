/* Scroll positions, kept with the history's entry so that Back, a reload and an edit return to the same spot. */
import { LEAVING } from './url.js';

/**
 * @param {string} name what `savedScroll` finds it by
 * @param {HTMLElement} element
 * @param {AbortSignal} signal
 */
export function rememberScroll(name, element, signal) {
  const save = () => {
    const position = { left: element.scrollLeft, top: element.scrollTop };
    if (element.isConnected) history.replaceState({ ...history.state, [name]: position }, '');
  };
  element.addEventListener('scrollend', save, { signal });
  addEventListener(LEAVING, save, { signal });
}

/**
 * @param {string} name
 * @returns {{left: number, top: number} | undefined}
 */
export const savedScroll = (name) => history.state?.[name];
