/* The URL is a view's whole state. A view declares its parameters as a table of the kinds below. */
import { LEAVING, arrive } from './visit.js';

/** @typedef {Record<string, string | number | boolean | readonly (string | number)[] | null | undefined>} Query */

/**
 * @template T
 * @typedef {object} Param
 * @property {(text: string | null) => T} parse gives the default for null and for nonsense
 * @property {boolean} [live] a change calls the view's `update` instead of rendering it again
 */

/** @typedef {Record<string, Param<any>>} Params */

/**
 * @template {Params} P
 * @typedef {{[K in keyof P]: ReturnType<P[K]['parse']>}} State
 */

/** @typedef {{replies: Record<string, any>, start: string, version: string, has_code: boolean, left_out: string[]}} Saved */

/** What a saved HTML file holds in place of the server; undefined in pages that a server sent. @type {Saved | undefined} */
export const saved = /** @type {any} */ (globalThis).loopscopeSaved;

/** The address that every view's query follows. */
export const HOME = saved ? `./${location.pathname.split('/').at(-1)}` : './';

/** @returns {Param<string>} */
export const text = (fallback = '') => ({ parse: (given) => given || fallback });

/** @returns {Param<boolean>} */
export const flag = () => ({ parse: (given) => given === '1' });

/** @returns {Param<string[]>} */
export const list = () => ({ parse: (given) => given?.split(',').filter(Boolean) ?? [] });

/** @returns {Param<number>} */
export const number = (fallback = 0) => ({
  parse: (given) => (given && Number.isFinite(Number(given)) ? Number(given) : fallback),
});

/**
 * One of `values`; the first is the default.
 * @param {readonly string[]} values
 * @returns {Param<string>}
 */
export const choice = (values) => ({ parse: (given) => values.find((value) => value === given) ?? values[0] });

/**
 * @template T
 * @param {Param<T>} param
 * @returns {Param<T>}
 */
export const live = (param) => ({ ...param, live: true });

/** @param {Query[string]} value */
function written(value) {
  if (typeof value === 'boolean') return value ? '1' : '';
  return String(value ?? '');
}

/**
 * Returns "?a=1&b=x,y", without empty values and with commas and colons left readable.
 * @param {Query} query
 */
export function queryString(query) {
  const pairs = Object.entries(query).map(([name, value]) => [name, written(value)]);
  const encoded = String(new URLSearchParams(pairs.filter(([, value]) => value !== '')));
  return encoded && `?${encoded.replaceAll('%2C', ',').replaceAll('%3A', ':')}`;
}

/**
 * The address of a view: `href('row', {run: 3, key})`.
 * @param {string} view
 * @param {Query} [query]
 */
export function href(view, query = {}) {
  return HOME + queryString({ view, ...query });
}

/** The current URL's parameters, as written. */
export function currentQuery() {
  return Object.fromEntries(new URLSearchParams(location.search));
}

/**
 * @template {Params} P
 * @param {P} params
 * @returns {State<P>}
 */
export function readState(params) {
  const query = new URLSearchParams(location.search);
  const entries = Object.entries(params).map(([name, param]) => [name, param.parse(query.get(name))]);
  return Object.fromEntries(entries);
}

/**
 * The current address with `changes` made. Defaults are left out. Its fragment names the changes, for `upToDate`.
 * @param {Params} params
 * @param {Query} changes
 */
export function changedHref(params, changes) {
  /** @type {Query} */
  const query = currentQuery();
  for (const [name, value] of Object.entries(changes))
    query[name] = written(value) === written(params[name]?.parse(null)) ? null : value;
  return `${HOME}${queryString(query)}#${Object.keys(changes)}`;
}

/**
 * The URL may have changed since a link was drawn. This makes the changes of a `changedHref` to the URL as it is now.
 * @param {string} address
 */
export function upToDate(address) {
  const { hash, searchParams } = new URL(address, location.href);
  if (!hash) return address;
  /** @type {Query} */
  const query = currentQuery();
  for (const name of hash.slice(1).split(',')) query[name] = searchParams.get(name);
  return HOME + queryString(query);
}

export const NAVIGATED = 'loopscope:navigated';
export const EDITED = 'loopscope:edited';

/**
 * Shows another address. With `replace`, Back skips the present one.
 * @param {string} address
 * @param {{replace?: boolean}} [options]
 */
export function navigate(address, { replace = false } = {}) {
  const target = new URL(upToDate(address), location.href);
  if (replace || target.search === location.search) {
    history.replaceState(history.state, '', target);
  } else {
    dispatchEvent(new Event(LEAVING));
    history.pushState(null, '', target);
  }
  arrive(false);
  dispatchEvent(new Event(NAVIGATED));
}

/** Renders the current view again, after an edit. */
export function reload() {
  dispatchEvent(new Event(LEAVING));
  arrive(true);
  dispatchEvent(new Event(EDITED));
}
