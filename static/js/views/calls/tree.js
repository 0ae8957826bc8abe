/* The call tree that the address asks for, and its rows. The route gives the part that is large enough to draw, so
 * the graph and the grid share one reply. Smaller calls are fetched when their row is opened. */
import { ApiError, get } from '../../api.js';

/** @import { Query } from '../../url.js' */
/** @import { CallsPage } from '../calls.js' */

/**
 * @typedef {object} CallNode
 * @property {string} id
 * @property {number | null} parent
 * @property {'run' | 'function' | 'loop' | 'unknown' | 'group'} kind a group holds a node's smaller calls
 * @property {string} label
 * @property {string | null} name
 * @property {string | null} key of its page
 * @property {string | null} module
 * @property {string | null} category
 * @property {string | null} file
 * @property {number | null} line
 * @property {number} coverage
 * @property {number | null} time_s
 * @property {number} total_coverage
 * @property {number | null} total_time_s
 * @property {boolean} inlined
 * @property {boolean} match
 * @property {boolean} has_children
 * @property {boolean} has_more
 * @property {CallNode[]} below the children that have come, the largest first
 * @property {CallNode} [above]
 * @property {boolean} [holdsMatch]
 */

/** @typedef {{nodes: CallNode[], path: CallNode[], has_threads: boolean, matched_coverage: number,
 *   matched_at_least?: boolean}} CallTree */
/** @typedef {CallNode & {depth: number, children: number, open: boolean}} CallRow */

const MOST_CHILDREN = 20000;
const HOT_CALLERS = 4;

/** @param {CallTree} tree */
function link(tree) {
  for (const node of tree.nodes) {
    node.below = [];
    if (node.parent !== null) (node.above = tree.nodes[node.parent]).below.push(node);
    for (let holder = node.match && node.above; holder && !holder.holdsMatch; holder = holder.above) holder.holdsMatch = true;
  }
  for (const node of tree.nodes) {
    if (!node.has_more || !node.below.length) continue;
    const group = { id: `${node.id}.rest`, kind: 'group', label: 'Smaller calls', has_children: true, above: node, below: [] };
    node.below.push(/** @type {any} */ (group));
  }
  return tree;
}

/**
 * The node with the most own time. A call that leaves the program for good, such as MPI_Wait, counts as one node: what
 * a runtime does inside tells the reader nothing.
 * @param {CallNode[]} nodes parents first
 * @returns {{node: CallNode, coverage: number, time: number | null}}
 */
export function hottestEnd(nodes) {
  const inProgram = new Set(nodes.filter(({ category }) => category === 'Application'));
  for (const node of [...nodes].reverse()) if (node.above && inProgram.has(node)) inProgram.add(node.above);
  return nodes
    .flatMap((node) => {
      if (inProgram.has(node) || !inProgram.size) return { node, coverage: node.coverage, time: node.time_s };
      return node.above && inProgram.has(node.above) ? { node, coverage: node.total_coverage, time: node.total_time_s } : [];
    })
    .reduce((best, end) => (end.coverage > best.coverage ? end : best));
}

/**
 * From the root down. Top-down it goes to the hottest end; bottom-up it follows the largest callers.
 * @param {CallNode[]} nodes
 */
export function hotPath(nodes, isBottomUp = false) {
  const path = [isBottomUp ? nodes[0] : hottestEnd(nodes).node];
  while (path[0].above) path.unshift(path[0].above);
  for (let [next] = path[0].below; isBottomUp && next && path.length <= HOT_CALLERS + 1; [next] = next.below) path.push(next);
  return path;
}

/**
 * @param {CallNode[]} nodes
 * @param {string} sort a member, after a minus for the largest first
 */
function sorted(nodes, sort) {
  const key = /** @type {'label'} */ (sort.replace('-', ''));
  const sign = sort.startsWith('-') ? -1 : 1;
  /** @type {(a: any, b: any) => number} */
  const compare = (a, b) => (typeof a === 'string' ? a.localeCompare(b) : a - b) || 0;
  const isLast = (/** @type {CallNode} */ node) => Number(node.kind === 'group');
  return [...nodes].sort((a, b) => isLast(a) - isLast(b) || sign * compare(a[key], b[key]));
}

export class CallTrees {
  #asked = '';
  /** @type {Promise<CallTree> | undefined} */
  #tree;

  /** @param {CallsPage} page */
  constructor(page) {
    this.page = page;
    this.path = `/runs/${page.run.id}/calls`;
  }

  /**
   * @param {Query} query
   * @returns {Promise<CallTree>}
   */
  async #load(query) {
    const { direction, thread, loops, q } = this.page.state;
    return link(await get(this.path, { direction, thread, loops, q, ...query }, this.page.signal));
  }

  /** A zoom that the run no longer has, as after a reimport, gives the whole run. */
  current() {
    const { zoom, q } = this.page.state;
    if (this.#tree && this.#asked === `${zoom} ${q}`) return this.#tree;
    this.#asked = `${zoom} ${q}`;
    return (this.#tree = this.#load({ root: zoom }).catch((error) => {
      if (zoom && error instanceof ApiError && error.status === 404) return this.#load({});
      this.#asked = '';
      throw error;
    }));
  }

  /** @param {CallNode} node that has children, of which none has come */
  async #fetchChildren(node) {
    const parent = (node.kind === 'group' && node.above) || node;
    const { nodes } = await this.#load({ root: parent.id, depth: 1, min_percent: 0, limit: MOST_CHILDREN });
    const drawn = new Set(parent === node ? [] : parent.below.map(({ id }) => id));
    node.below = nodes.slice(1).filter(({ id }) => !drawn.has(id));
    for (const child of node.below) child.above = node;
  }

  /**
   * A grid's `source`. "all" opens what the graph draws, and a search shows only the ways to its matches.
   * @param {Query} query
   */
  async rows({ open, sort, locate, offset, limit }) {
    const { q, direction } = this.page.state;
    const { nodes } = await this.current();
    const [root] = nodes;
    const words = new Set(String(open).split(','));
    const opened = new Set(words.has('hot') && !q ? hotPath(nodes, direction === 'up').slice(0, -1) : []);
    for (let node = nodes.find(({ id }) => id === locate)?.above; node; node = node.above) opened.add(node);
    /** @param {CallNode} node */
    const isOpen = (node) =>
      node.has_children &&
      !words.has(`-${node.id}`) &&
      Boolean(words.has(node.id) || opened.has(node) || node.holdsMatch || (words.has('all') && node.below.length));
    /** @type {CallRow[]} */
    const rows = [];
    /** @type {(siblings: CallNode[], depth: number, isSifted: boolean) => Promise<void>} */
    const add = async (siblings, depth, isSifted) => {
      for (const node of sort ? sorted(siblings, String(sort)) : siblings) {
        if (isSifted && !node.match && !node.holdsMatch) continue;
        rows.push({ ...node, depth, children: Number(node.has_children), open: isOpen(node) });
        if (!isOpen(node)) continue;
        if (!node.below.length) await this.#fetchChildren(node);
        await add(node.below, depth + 1, isSifted && !node.match);
      }
    };
    await add(root.kind === 'run' ? root.below : [root], 0, Boolean(q));
    const located = rows.findIndex(({ id }) => id === locate);
    return { total: rows.length, rows: rows.slice(Number(offset), Number(offset) + Number(limit)), located };
  }
}
