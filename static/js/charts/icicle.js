/* A tree of shares: the root on top, and each node's children under it, as wide as their values. */
import { svg } from '../dom.js';
import { chart, findBox } from './frame.js';
import { block, fitText, textAt, textWidth, wholeLabel } from './parts.js';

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

/** @typedef {{node: IcicleNode, box: import('./frame.js').Box}} Placed */

const LEVEL_HEIGHT = 25;
const NOTE_HEIGHT = 16;
const PADDING = 6;
const CHARACTER_WIDTH = 6.6;
const NARROWEST = 2;
const NARROWEST_LABELLED = 36;
const PALE = 0.42;

/**
 * @param {IcicleNode} node
 * @param {import('./frame.js').Box} box
 * @param {Map<string, number> | null} notes for a saved chart: a label that does not fit becomes the number of a note
 */
function drawNode(node, box, notes) {
  const room = box.width - 2 * PADDING;
  const shape = block(box, node.color, node.pale ? PALE : 1);
  if (notes) shape.append(svg('title', null, `${node.tip.title}, ${node.note}`));
  const roomBesideNote = room - textWidth(node.note) - PADDING;
  const middle = box.y + box.height / 2;
  const tone = node.pale ? undefined : 'on-mark';
  let label = node.label(Math.max(1, Math.floor(roomBesideNote / CHARACTER_WIDTH)));
  if (notes) {
    label = wholeLabel({ label, title: node.tip.title });
    if (textWidth(label) > room) {
      if (room < textWidth('[99]')) return [shape];
      if (!notes.has(label)) notes.set(label, notes.size + 1);
      label = `[${notes.get(label)}]`;
    }
  }
  return [
    shape,
    textAt(fitText(label, room), box.x + PADDING, middle, 'start', tone),
    textWidth(label) <= roomBesideNote && textAt(node.note, box.x + box.width - PADDING, middle, 'end', tone),
  ];
}

/**
 * A flame graph has thousands of nodes without a label. As one path for each colour, they are drawn much sooner.
 * @param {Placed[]} placed
 */
function drawUnlabelled(placed) {
  return [true, false].flatMap((pale) => {
    const outlines = new Map();
    for (const { node, box } of placed.filter((each) => Boolean(each.node.pale) === pale)) {
      const [x, width] = [box.x.toFixed(1), box.width.toFixed(1)];
      outlines.set(node.color, `${outlines.get(node.color) ?? ''}M${x} ${box.y}h${width}v${box.height}h-${width}z`);
    }
    return [...outlines].map(([color, d]) => svg('path', { d, style: { fill: color, 'fill-opacity': pale ? PALE : 1 } }));
  });
}

/**
 * `path` holds the nodes above the root, which are drawn at full width as the way back out.
 * @param {{label: string, path: IcicleNode[], root: IcicleNode, legend?: LegendEntry[],
 *   savedLegend?: LegendEntry[], levelHeight?: number}} options
 */
export function icicleChart({ levelHeight = LEVEL_HEIGHT, ...options }) {
  return chart(options, (width, whole) => {
    const notes = whole ? new Map() : null;
    /** @type {Placed[]} */
    const placed = [];
    let levels = 0;
    /** @type {(node: IcicleNode, x: number, span: number, level: number) => void} */
    const place = (node, x, span, level) => {
      const box = { x, y: level * levelHeight, width: span - 1, height: levelHeight - 1 };
      levels = Math.max(levels, level + 1);
      placed.push({ node, box });
      // Rounded figures can make children add up to more than their parent.
      const sum = Math.max(
        node.value,
        node.children.reduce((total, child) => total + child.value, 0),
      );
      let left = x;
      for (const child of node.children) {
        const share = (span * child.value) / sum;
        if (share >= NARROWEST) place(child, left, share, level + 1);
        left += share;
      }
    };
    options.path.forEach((node, level) => place({ ...node, pale: true, children: [] }, 0, width, level));
    place(options.root, 0, width, options.path.length);
    const isLabelled = (/** @type {Placed} */ { box }) => whole || box.width >= NARROWEST_LABELLED;
    /** @type {(SVGElement | false | null)[][]} */
    const shapes = placed.filter(isLabelled).map(({ node, box }) => drawNode(node, box, notes));
    shapes.push(drawUnlabelled(placed.filter((each) => !isLabelled(each))));
    let height = levels * levelHeight;
    for (const [label, number] of notes ?? []) shapes.push([textAt(`[${number}] ${label}`, 0, (height += NOTE_HEIGHT))]);
    const at = (/** @type {number} */ index) => ({ ...placed[index].node.tip, box: placed[index].box });
    return { height, shapes, targets: { count: placed.length, at, find: findBox(placed) } };
  });
}
