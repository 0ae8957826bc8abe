/* A tree of shares: the root on top, and each node's children under it, as wide as their values. */
import { boxTargets, chart } from './frame.js';
import { block, fitText, textAt, textWidth } from './parts.js';

/** @import { Target } from './frame.js' */
/** @import { LegendEntry } from './parts.js' */

/**
 * @typedef {object} IcicleNode
 * @property {(room: number) => string} label is told how many characters fit
 * @property {string} note a figure that follows the label where there is room
 * @property {number} value
 * @property {string} color
 * @property {boolean} [pale]
 * @property {Omit<Target, 'box'>} tip its link is how the chart zooms
 * @property {IcicleNode[]} children
 */

const LEVEL_HEIGHT = 25;
const PADDING = 6;
const CHARACTER_WIDTH = 6.6;
const NARROWEST = 2;

/**
 * @param {IcicleNode} node
 * @param {import('./frame.js').Box} box
 */
function drawNode(node, box) {
  const room = box.width - 2 * PADDING;
  const roomBesideNote = room - textWidth(node.note) - PADDING;
  const label = node.label(Math.max(1, Math.floor(roomBesideNote / CHARACTER_WIDTH)));
  const middle = box.y + box.height / 2;
  const tone = node.pale ? undefined : 'on-mark';
  return [
    block(box, node.color, node.pale ? 0.42 : 1),
    textAt(fitText(label, room), box.x + PADDING, middle, 'start', tone),
    textWidth(label) <= roomBesideNote && textAt(node.note, box.x + box.width - PADDING, middle, 'end', tone),
  ];
}

/**
 * `path` holds the nodes above the root, which are drawn at full width as the way back out.
 * @param {{label: string, path: IcicleNode[], root: IcicleNode, legend?: LegendEntry[]}} options
 */
export function icicleChart(options) {
  return chart(options, (width) => {
    /** @type {Target[]} */
    const targets = [];
    /** @type {ReturnType<typeof drawNode>[]} */
    const shapes = [];
    let levels = 0;
    /** @type {(node: IcicleNode, x: number, span: number, level: number) => void} */
    const place = (node, x, span, level) => {
      const box = { x, y: level * LEVEL_HEIGHT, width: span - 1, height: LEVEL_HEIGHT - 1 };
      levels = Math.max(levels, level + 1);
      targets.push({ ...node.tip, box });
      shapes.push(drawNode(node, box));
      // Rounded figures can make children add up to more than their parent.
      const whole = Math.max(
        node.value,
        node.children.reduce((sum, child) => sum + child.value, 0),
      );
      let left = x;
      for (const child of node.children) {
        const share = (span * child.value) / whole;
        if (share >= NARROWEST) place(child, left, share, level + 1);
        left += share;
      }
    };
    options.path.forEach((node, level) => place({ ...node, pale: true, children: [] }, 0, width, level));
    place(options.root, 0, width, options.path.length);
    return { height: levels * LEVEL_HEIGHT, shapes, targets: boxTargets(targets) };
  });
}
