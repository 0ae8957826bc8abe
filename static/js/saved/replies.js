/* Answers for the server in a saved HTML file, from the replies that server/query/html/pages.c put in it. */
import { zoomCalls } from './calls.js';
import { listPage } from './lists.js';

/** @import { Saved } from '../url.js' */
/** @typedef {Record<string, string>} Asked */

/** These say how much of a reply was saved, and not which. */
const EXTENT = ['limit', 'min_coverage', 'min_percent', 'metrics'];

/** What the routes of one run assume, or the pages always send. */
const USUAL = ['by=symbol', 'by=thread', 'basis=auto', 'level=all', 'limited_by=all'];

/** What `listPage` and `zoomCalls` can do to a saved reply, or makes no difference to it. */
const OF_LISTS = ['offset', 'sort', 'q', 'module', 'level', 'limited_by', 'only', 'locate'];
const OF_CALLS = ['root', 'depth', 'q', 'by', 'time'];

/**
 * @param {string} address
 * @returns {[string, Asked]}
 */
function parse(address) {
  const [path, search] = address.split('?');
  const isUsual = (/** @type {string[]} */ pair) => path.startsWith('/runs/') && USUAL.includes(pair.join('='));
  return [path, Object.fromEntries([...new URLSearchParams(search)].filter((pair) => !isUsual(pair)))];
}

/**
 * A tree is saved with every row open, and serves for any `open`.
 * @type {(name: string, saved: string, asked?: string) => boolean}
 */
const agree = (name, saved, asked) =>
  asked !== undefined && (name === 'open' || saved === asked || Number(saved) === Number(asked));

/**
 * The saved reply that leaves the least to do, and the parameters that are then left.
 * @param {Saved} saved
 * @param {string} path
 * @param {Asked} asked
 */
function nearest({ replies }, path, asked) {
  const fitting = Object.keys(replies)
    .filter((address) => address.startsWith(`${path}?`))
    .map((address) => ({ body: replies[address], given: Object.entries(parse(address)[1]).filter(([name]) => !EXTENT.includes(name)) }))
    .filter(({ given }) => given.every(([name, value]) => agree(name, value, asked[name])))
    .sort((a, b) => b.given.length - a.given.length);
  if (!fitting.length) return null;
  const [{ body, given }] = fitting;
  return { body, left: Object.keys(asked).filter((name) => !EXTENT.includes(name) && !given.some(([each]) => each === name)) };
}

/**
 * The reply to a GET. It is null if the server had no such thing, and undefined if the file does not hold it.
 * @param {Saved} saved
 * @param {string} address under /api/v1
 */
export function savedReply(saved, address) {
  const [path, asked] = parse(address);
  if (path === '/session') return { can_edit: false, version: saved.version, limits: {} };
  const found = nearest(saved, path, asked);
  if (!found?.body) return found ? null : undefined;
  const { body, left } = found;
  const canDo = (/** @type {string[]} */ names) => left.every((name) => names.includes(name));
  if (path.endsWith('/calls') && canDo(OF_CALLS)) {
    // Matches are summed top-down, whichever way the tree is shown.
    const topDown = nearest(saved, path, { ...asked, direction: 'down' })?.body;
    return zoomCalls(body, topDown, asked);
  }
  if (!body.rows) return left.length ? undefined : structuredClone(body);
  // A grid shows what there is of a list. A sentence about the whole of it must not rest on a part.
  const isSafe = !left.length || 'offset' in asked || body.rows.length === body.total;
  return isSafe && canDo(OF_LISTS) ? structuredClone(listPage(body, asked, left)) : undefined;
}
