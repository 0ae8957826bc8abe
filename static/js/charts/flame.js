/* A flame graph, root on top like the tree that it draws. The caller chooses widths and colours, so it serves for one
 * run and for the difference of two. */
import { card } from '../components/layout.js';
import { h } from '../dom.js';
import { icicleChart } from './icicle.js';

/** @import { Child } from '../dom.js' */
/** @import { IcicleNode } from './icicle.js' */
/** @import { LegendEntry } from './parts.js' */

const LEVEL_HEIGHT = 20;
const NEAREST_ANCESTORS = 3;

/**
 * @template {{depth: number}} N
 * @param {N[]} nodes each before its children
 * @param {(node: N) => IcicleNode} convert
 */
function nest(nodes, convert) {
  /** @type {IcicleNode[]} */
  const open = [];
  for (const node of nodes) {
    const level = node.depth - nodes[0].depth;
    open[level] = convert(node);
    open[level - 1]?.children.push(open[level]);
  }
  return open[0];
}

/**
 * A card with the graph, which scrolls if it is deep, and a legend that stays in sight.
 * @template {{depth: number}} N
 * @param {object} options
 * @param {string} options.label
 * @param {N[]} options.nodes the root, and then each node before its children
 * @param {N[]} options.path what stands above the root, outermost first: the way back out of a zoom
 * @param {(node: N) => Omit<IcicleNode, 'children'>} options.describe
 * @param {LegendEntry[]} options.legend
 * @param {Child} [options.actions]
 */
export function flameCard({ label, nodes, path, describe, legend, actions }) {
  const convert = (/** @type {N} */ node) => ({ ...describe(node), children: [] });
  const above = path.filter((_, index) => !index || index >= path.length - NEAREST_ANCESTORS).map(convert);
  const root = nest(nodes, convert);
  const figure = icicleChart({ label, path: above, root, savedLegend: legend, levelHeight: LEVEL_HEIGHT });
  const key = legend.map(({ label: text, color }) => h('span', { style: { '--swatch': color } }, text));
  const foot = h('div', { class: 'toolbar' }, h('span', { class: 'flame-key spacer' }, key), actions, figure.saveButton);
  const element = card({}, h('div', { class: 'flame-scroll' }, figure), foot);
  element.classList.add('flame');
  return element;
}
