/* Builds elements. Strings only ever become text, so a name from a report can never become markup. */

/** @typedef {Node | string | number | false | null | undefined} Leaf */
/** @typedef {Leaf | readonly (Leaf | readonly (Leaf | readonly Leaf[])[])[]} Child */

/**
 * Attributes, but for `style` (an object of CSS properties) and `onclick` and the like (listeners).
 * null, undefined and false leave an attribute out; `aria-*` writes false as "false".
 * @typedef {Record<string, string | number | boolean | null | undefined
 *   | Record<string, string | number> | ((event: any) => unknown)>} Props
 */

/**
 * Replaces an element's children.
 * @param {Element} element
 * @param {...Child} children
 */
export function fill(element, ...children) {
  const fragment = new DocumentFragment();
  for (const child of children.flat(3)) {
    if (child != null && child !== false) fragment.append(child instanceof Node ? child : String(child));
  }
  element.replaceChildren(fragment);
}

/**
 * @template {HTMLElement | SVGElement} E
 * @param {E} element
 * @param {Props | null} props
 * @param {Child[]} children
 */
function build(element, props, children) {
  for (const [name, value] of Object.entries(props ?? {})) {
    if (value == null) continue;
    if (typeof value === 'function') element.addEventListener(name.slice(2), value);
    else if (typeof value === 'object')
      for (const [property, setting] of Object.entries(value)) element.style.setProperty(property, String(setting));
    else if (typeof value !== 'boolean' || name.startsWith('aria-')) element.setAttribute(name, String(value));
    else element.toggleAttribute(name, value);
  }
  if (children.length) fill(element, ...children);
  return element;
}

/**
 * `h('a', {class: 'muted', href}, 'Loops')`
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {Props | null} [props]
 * @param {...Child} children
 */
export function h(tag, props = null, ...children) {
  return build(document.createElement(tag), props, children);
}

/**
 * @template {keyof SVGElementTagNameMap} T
 * @param {T} tag
 * @param {Props | null} [props]
 * @param {...Child} children
 */
export function svg(tag, props = null, ...children) {
  return build(document.createElementNS('http://www.w3.org/2000/svg', tag), props, children);
}

/**
 * Joins the class names that are given.
 * @param {...(string | false | null | undefined)} names
 */
export function classes(...names) {
  return names.filter(Boolean).join(' ');
}

/** @type {Map<string, Promise<unknown>>} */
const stylesheets = new Map();

/**
 * Adds a stylesheet once, and resolves when it applies.
 * @param {string} path from static/, as in "css/runs.css"
 */
export function loadStylesheet(path) {
  const loaded =
    stylesheets.get(path) ??
    new Promise((settle) => {
      const href = import.meta.resolve(`../${path}`);
      document.head.append(h('link', { rel: 'stylesheet', href, onload: settle, onerror: settle }));
    });
  stylesheets.set(path, loaded);
  return loaded;
}

/**
 * Acts once, when the element is in the document and has its size.
 * @param {Element} element
 * @param {() => void} act
 */
export function whenShown(element, act) {
  const observer = new ResizeObserver(() => {
    if (!element.isConnected) return;
    observer.disconnect();
    act();
  });
  observer.observe(element);
}
