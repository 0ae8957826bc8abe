/* What a visit to an address remembers beside it, such as scroll positions. It is kept with the history's entry,
 * so that Back, a reload and an edit find it again, and a link to the same address does not. */

export const LEAVING = 'loopscope:leaving';

let returned = true;

/** @param {boolean} isReturn whether the address now shown was reached by Back, Forward or an edit */
export function arrive(isReturn) {
  returned = isReturn;
}

/**
 * @param {string} name what `kept` finds it by
 * @param {unknown} value plain data
 */
export const keep = (name, value) => history.replaceState({ ...history.state, [name]: value }, '');

/**
 * What was kept, if this is a return.
 * @param {string} name
 * @returns {any}
 */
export const kept = (name) => (returned ? history.state?.[name] : undefined);

/**
 * Keeps `{left, top}`.
 * @param {string} name
 * @param {HTMLElement} element
 * @param {AbortSignal} signal
 */
export function keepScroll(name, element, signal) {
  const save = () => element.isConnected && keep(name, { left: element.scrollLeft, top: element.scrollTop });
  element.addEventListener('scrollend', save, { signal });
  addEventListener(LEAVING, save, { signal });
}
