/* What every chart shares: it follows its container's width, shows values on hover, follows links, works from
 * the keyboard and can be saved. A chart supplies a function that draws it at a given width. For a file it is
 * drawn `whole`: no label is cut, and text may run past any edge. */
import { button } from '../components/controls.js';
import { card } from '../components/layout.js';
import { fill, h, svg } from '../dom.js';
import { navigate } from '../url.js';
import { downloadSvg } from './download.js';
import { legend } from './parts.js';

/** @import { Child } from '../dom.js' */
/** @import { LegendEntry } from './parts.js' */

/** @typedef {{x: number, y: number, width: number, height: number}} Box */

/**
 * Something to point at.
 * @typedef {object} Target
 * @property {Box} box
 * @property {string} title
 * @property {[string, string][]} values labels and values for the tooltip
 * @property {string} [href]
 */

/**
 * @typedef {object} Targets
 * @property {number} count
 * @property {(index: number) => Target} at
 * @property {(x: number, y: number) => number} find the index under the pointer, or -1
 * @property {number} [columns] how far the up and down keys move; 1 unless given
 */

/** @typedef {{height: number, shapes: Child, targets: Targets}} Drawing */
/** @typedef {HTMLElement & {saveButton: HTMLElement}} Chart */

const FIRST_WIDTH = 640;
const LEAST_SAVED_WIDTH = 900;
const TIP_GAP = 14;
const TIP_TITLE_LENGTH = 300;

/** The width that each chart last had, by its label: the best guess for its successor. @type {Map<string, number>} */
const lastWidths = new Map();

/**
 * Where boxes overlap, the later wins.
 * @param {{box: Box}[]} items
 * @returns {Targets['find']}
 */
export const findBox = (items) => (x, y) =>
  items.reduce(
    (found, { box }, index) => (x >= box.x && x < box.x + box.width && y >= box.y && y < box.y + box.height ? index : found),
    -1,
  );

/**
 * @param {Target[]} targets
 * @returns {Targets}
 */
export const boxTargets = (targets) => ({ count: targets.length, at: (index) => targets[index], find: findBox(targets) });

/**
 * @param {HTMLElement} tip
 * @param {Target} target
 * @param {number} x in the window
 * @param {number} y
 */
function showTip(tip, { title, values }, x, y) {
  const shown = title.length > TIP_TITLE_LENGTH ? `${title.slice(0, TIP_TITLE_LENGTH)}…` : title;
  const pairs = values.map(([label, value]) => [h('dt', null, label), h('dd', { class: 'number' }, value)]);
  fill(tip, h('strong', null, shown), h('dl', null, pairs));
  tip.hidden = false;
  const fitsBelow = y + TIP_GAP + tip.offsetHeight < innerHeight;
  tip.style.left = `${Math.max(0, Math.min(x + TIP_GAP, innerWidth - tip.offsetWidth - TIP_GAP))}px`;
  tip.style.top = `${fitsBelow ? y + TIP_GAP : y - TIP_GAP - tip.offsetHeight}px`;
}

/**
 * @param {string} key
 * @param {number} index
 * @param {Targets} targets
 */
function indexAfterKey(key, index, { count, columns = 1 }) {
  /** @type {Record<string, number>} */
  const moves = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns };
  if (key === 'Home' || key === 'End') return key === 'Home' ? 0 : count - 1;
  if (!(key in moves)) return null;
  const next = index < 0 ? 0 : index + moves[key];
  return next >= 0 && next < count ? next : index;
}

/**
 * Makes `picture` answer the pointer and the keys. Returns the outline of the present target, which is a real
 * link, so that it can be opened in a new tab.
 * @param {SVGSVGElement} picture
 * @param {HTMLElement} tip
 * @param {() => Targets} targets
 */
function interact(picture, tip, targets) {
  const outline = svg('rect', { rx: 2 });
  const cursor = svg('a', { class: 'chart-cursor', tabindex: -1, hidden: true }, outline);
  let current = -1;
  /** @type {(index: number, pointer?: PointerEvent) => void} */
  const point = (index, pointer) => {
    current = index;
    tip.hidden = true;
    cursor.toggleAttribute('hidden', index < 0);
    if (index < 0) return;
    const target = targets().at(index);
    const { box } = target;
    for (const [name, value] of Object.entries(box)) outline.setAttribute(name, String(value));
    if (!pointer) outline.scrollIntoView({ block: 'nearest' });
    const { left, top } = picture.getBoundingClientRect();
    if (target.href) cursor.setAttribute('href', target.href);
    else cursor.removeAttribute('href');
    showTip(tip, target, pointer?.clientX ?? left + box.x, pointer?.clientY ?? top + box.y + box.height);
  };
  /** @param {PointerEvent} event */
  const follow = (event) => {
    const { left, top } = picture.getBoundingClientRect();
    point(targets().find(event.clientX - left, event.clientY - top), event);
  };
  picture.addEventListener('pointermove', follow);
  picture.addEventListener('pointerdown', follow);
  picture.addEventListener('pointerleave', (event) => event.pointerType === 'mouse' && point(-1));
  picture.addEventListener('blur', (event) => event.relatedTarget !== cursor && point(-1));
  picture.addEventListener('keydown', (event) => {
    const next = indexAfterKey(event.key, current, targets());
    const link = cursor.getAttribute('href');
    if (event.key === 'Enter' && current >= 0 && link) navigate(link);
    else if (event.key === 'Escape') point(-1);
    else if (next !== null && !event.altKey) {
      event.preventDefault();
      point(next);
    }
  });
  return { cursor, clear: () => point(-1) };
}

/**
 * @param {{label: string, legend?: LegendEntry[], savedLegend?: LegendEntry[]}} options `label` says what is shown,
 *   and names the saved file, which has no tooltips and so may need a longer legend
 * @param {(width: number, whole: boolean) => Drawing} draw
 * @returns {Chart}
 */
export function chart({ label, legend: entries = [], savedLegend = entries }, draw) {
  const picture = svg('svg', { role: 'img', tabindex: 0, 'aria-label': label, 'data-focus': `chart:${label}` });
  const tip = h('div', { class: 'chart-tip', role: 'status', hidden: true });
  const save = () => {
    const width = Math.max(drawnWidth, LEAST_SAVED_WIDTH);
    const { shapes, height } = draw(width, true);
    downloadSvg(figure, svg('g', null, shapes, legend(savedLegend, width, height, true).shape), label);
  };
  const saveButton = button(`Save “${label}” as SVG`, save, { icon: 'download', iconOnly: true, kind: 'quiet' });
  const figure = h('figure', { class: 'chart' }, picture, saveButton, tip);
  let targets = boxTargets([]);
  let drawnWidth = 0;
  const { cursor, clear } = interact(picture, tip, () => targets);
  /** @param {number} width */
  const redraw = (width) => {
    if (!width || width === drawnWidth) return;
    drawnWidth = width;
    lastWidths.set(label, width);
    const drawing = draw(width, false);
    const key = legend(entries, width, drawing.height);
    targets = drawing.targets;
    clear();
    picture.setAttribute('height', String(drawing.height + key.height));
    fill(picture, svg('g', null, drawing.shapes), key.shape, cursor);
  };
  // Drawing at once gives the page its height, so that a scroll position can be restored.
  redraw(lastWidths.get(label) ?? FIRST_WIDTH);
  const ruler = figure.appendChild(h('div'));
  new ResizeObserver(() => redraw(ruler.clientWidth)).observe(ruler);
  return Object.assign(figure, { saveButton });
}

/**
 * A card that holds a chart, with the chart's save button in its head.
 * @param {{title: Child, actions?: HTMLElement}} head
 * @param {Chart} figure
 * @param {...Child} below
 */
export const chartCard = ({ title, actions }, figure, ...below) =>
  card({ title, actions: [actions, figure.saveButton] }, figure, ...below);
