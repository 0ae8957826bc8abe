/* Zooms and searches a saved call tree, as its route would. */
import { searchFor } from './search.js';

/** @import { CallNode, CallTree } from '../views/calls/tree.js' */
/** @import { Asked } from './replies.js' */

const LEAST_PERCENT = 0.1; // of the root

/** A compared node has a figure for each side. @param {any} node */
const sizeOf = (node) => node.total_coverage ?? Math.max(node.before, node.after);

/**
 * The share of the stacks that hold a match. Where calls were left out it is a lower bound.
 * @param {CallNode[]} nodes top-down, parents first
 * @param {(node: CallNode) => boolean} isMatch
 */
function matchedCoverage(nodes, isMatch) {
  const isCounted = [false];
  let sum = 0;
  for (const [index, node] of nodes.entries()) {
    const isUnderMatch = isCounted[node.parent ?? 0];
    isCounted[index] = isUnderMatch || isMatch(node);
    if (isCounted[index] && !isUnderMatch) sum += node.total_coverage;
  }
  return sum;
}

/**
 * Null if the tree has no such root.
 * @param {CallTree} tree
 * @param {CallTree} topDown
 * @param {Asked} asked
 */
export function zoomCalls({ nodes: all, ...facts }, topDown, { root, q, depth, min_percent: least }) {
  const first = root ? all.findIndex(({ id }) => id === root) : 0;
  if (first < 0) return null;
  const finds = q && searchFor(q);
  /** @param {CallNode} node */
  const isMatch = ({ kind, name, label }) => Boolean(finds && kind === 'function' && finds({ name, label }));
  const parents = new Set(all.map(({ parent }) => parent));
  const smallest = (sizeOf(all[first]) * Number(least ?? LEAST_PERCENT)) / 100;
  /** @type {CallNode[]} */
  const nodes = [];
  /** By a node's index in `all`: where it is in `nodes`. @type {Map<number | null, number>} */
  const places = new Map();
  for (const [index, node] of all.entries()) {
    const parent = places.get(node.parent) ?? null;
    if (index !== first && parent === null) continue;
    if (parent !== null && (sizeOf(node) < smallest || (depth && parent > 0))) {
      nodes[parent].has_more = true;
      continue;
    }
    places.set(index, nodes.length);
    nodes.push({ ...node, parent, match: isMatch(node), has_children: parents.has(index), has_more: false });
  }
  const path = [];
  for (let above = all[first].parent; above !== null; above = all[above].parent) path.unshift({ ...all[above], match: isMatch(all[above]) });
  const isWhole = !topDown.nodes.some((node) => node.has_more);
  return { ...facts, nodes, path, has_threads: false, matched_coverage: matchedCoverage(topDown.nodes, isMatch), matched_at_least: !isWhole };
}
