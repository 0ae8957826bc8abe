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
const TRUNK_SHARE = 0.8;
const TRUNK_LEVELS_SHOWN = 3;

/**
 * Opens a deep graph where it starts to branch, past the frames that only pass the time on.
 * @param {HTMLElement} scroller
 * @param {IcicleNode} root
 * @param {number} above the levels above the root
 */
function skipTrunk(scroller, root, above) {
  let levels = 0;
  const isTrunk = (/** @type {IcicleNode} */ { value }) => value >= TRUNK_SHARE * root.value;
  for (let node = root.children.find(isTrunk); node; node = node.children.find(isTrunk)) levels++;
  const drawn = new ResizeObserver(() => {
    if (scroller.scrollHeight <= scroller.clientHeight) return;
    drawn.disconnect();
    if (levels * LEVEL_HEIGHT > scroller.clientHeight / 2) scroller.scrollTop = (above + levels + 1 - TRUNK_LEVELS_SHOWN) * LEVEL_HEIGHT;
  });
  drawn.observe(scroller);
}

/**
 * A card with the graph, which scrolls if it is deep, and a legend that stays in sight.
 * @template {{parent: number | null}} N
 * @param {object} options
 * @param {string} options.label
 * @param {N[]} options.nodes the root first; `parent` is an earlier position in this list
 * @param {N[]} options.path what stands above the root, outermost first: the way back out of a zoom
 * @param {(node: N) => Omit<IcicleNode, 'children'>} options.describe `note` and `tip` are best getters, since few are read
 * @param {LegendEntry[]} options.legend
 * @param {Child} [options.actions]
 */
export function flameCard({ label, nodes, path, describe, legend, actions }) {
  /** @type {(node: N) => IcicleNode} */
  const convert = (node) => Object.assign(describe(node), { children: [] });
  const above = path.filter((_, index) => !index || index >= path.length - NEAREST_ANCESTORS).map(convert);
  const frames = nodes.map(convert);
  nodes.forEach(({ parent }, index) => parent !== null && frames[parent].children.push(frames[index]));
  const figure = icicleChart({ label, path: above, root: frames[0], savedLegend: legend, levelHeight: LEVEL_HEIGHT });
  const key = legend.map(({ label: text, color }) => h('span', { style: { '--swatch': color } }, text));
  const foot = h('div', { class: 'toolbar' }, h('span', { class: 'flame-key spacer' }, key), actions, figure.saveButton);
  const scroller = h('div', { class: 'flame-scroll' }, figure);
  skipTrunk(scroller, frames[0], above.length);
  const element = card({}, scroller, foot);
  element.classList.add('flame');
  return element;
}
