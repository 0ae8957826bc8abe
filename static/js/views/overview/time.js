/* Where the time goes: the icicle and the category bar. */
import { get } from '../../api.js';
import { shareBar } from '../../charts/bars.js';
import { chartCard } from '../../charts/frame.js';
import { icicleChart } from '../../charts/icicle.js';
import { OTHER_COLOR, categoryColor } from '../../colors.js';
import { fill, h } from '../../dom.js';
import { count, known, percent, plural, seconds, sourcePlace } from '../../format.js';
import { LIMITS, UNKNOWN_LIMIT } from '../../insight/limits.js';
import { rowHref } from '../../insight/rows.js';
import { moduleName, shortName } from '../../names.js';
import { href } from '../../url.js';

/** @import { IcicleNode } from '../../charts/icicle.js' */
/** @import { Run } from '../../types.js' */
/** @import { OverviewPage } from '../overview.js' */

/**
 * @typedef {object} TimeNode
 * @property {string | null} id
 * @property {'run' | 'module' | 'function' | 'group' | 'loop' | 'rest'} kind
 * @property {string | null} name
 * @property {number} coverage
 * @property {number | null} time_s
 * @property {string | null} label
 * @property {string | null} category
 * @property {string | null} [file]
 * @property {number | null} [first_line]
 * @property {number} [count]
 * @property {TimeNode[]} [children]
 */

/**
 * @typedef {{limit: string | null, limit_basis: string | null, coverage: number, time_s: number | null,
 *   loop_count: number}} LimitShare
 */

const LEAST_CATEGORY_PERCENT = 0.5;

/** A label takes the room of the figure beside it before it is cut. */
const FIGURE_CHARACTERS = 5;

/**
 * @param {TimeNode} node
 * @param {number} room in characters
 */
function labelOf(node, room) {
  if (node.kind === 'run') return 'Whole run';
  if (node.kind === 'module') return moduleName(node.name);
  if (node.kind === 'rest') return plural(node.count ?? 0, 'smaller row');
  const label = node.label ?? shortName(node.name, room);
  // A loop stands under its function, so its place says the most, and of that the lines.
  const place = node.kind === 'loop' && label.length > room && sourcePlace(node);
  if (!place) return label;
  return place.length > room + FIGURE_CHARACTERS && node.first_line ? place.slice(place.lastIndexOf(':')) : place;
}

/**
 * A click zooms in or, where there is nothing more to see, opens the row's page.
 * @param {OverviewPage} page
 * @param {TimeNode} node
 * @param {boolean} isFocus
 * @returns {[string | undefined, string]} the address, and what it does
 */
function linkOf(page, { id, kind, name, children }, isFocus) {
  const run = page.run.id;
  if (kind === 'rest' || (isFocus && (kind === 'run' || kind === 'group'))) return [undefined, ''];
  if (isFocus && kind === 'module')
    return [href(page.run.function_count ? 'functions' : 'loops', { run, module: name }), 'list its rows'];
  if ((kind === 'function' || kind === 'loop') && id && (isFocus || children?.length === 0))
    return [rowHref(run, { key: id }), 'open its page'];
  return [page.href({ zoom: id ?? '' }), children ? 'zoom in' : 'zoom out'];
}

/**
 * @param {OverviewPage} page
 * @param {{path: TimeNode[], root: TimeNode}} view
 */
function icicle(page, { path, root }) {
  /** @type {(node: TimeNode, inherited: string) => IcicleNode} */
  const convert = (node, inherited) => {
    const color = node.category ? categoryColor(node.category) : node.kind === 'loop' ? inherited : OTHER_COLOR;
    const [link, action] = linkOf(page, node, node === root);
    /** @type {[string, string][]} */
    const values = [
      ['Category', node.category ?? ''],
      ['Coverage', percent(node.coverage, 2)],
      ['Time', known(node.time_s) ? seconds(node.time_s) : ''],
      ['Click to', action],
    ];
    return {
      label: (room) => labelOf(node, room),
      note: node.kind === 'run' && known(node.time_s) ? seconds(node.time_s) : percent(node.coverage),
      value: node.coverage,
      color,
      pale: node.kind !== 'module' && node.kind !== 'function' && node.kind !== 'group',
      tip: { title: labelOf(node, Infinity), values: values.filter(([, value]) => value), href: link },
      children: (node.children ?? []).map((child) => convert(child, color)),
    };
  };
  const category = path.filter((node) => node.category).at(-1)?.category;
  const color = category ? categoryColor(category) : OTHER_COLOR;
  const above = path.map((node) => convert(node, color));
  return icicleChart({ label: 'Time by module, function and loop', path: above, root: convert(root, color) });
}

/** @param {Run} run */
function categoryBar({ id, categories, threads, profiled_s: total }) {
  if (!categories || Object.keys(categories).join() === 'Others') return null;
  const shares = new Map();
  for (const [name, share] of Object.entries(categories)) {
    const label = share < LEAST_CATEGORY_PERCENT ? 'Others' : name;
    shares.set(label, (shares.get(label) ?? 0) + share);
  }
  const parts = [...shares].map(([label, value]) => ({
    label,
    value,
    color: categoryColor(label),
    values: /** @type {[string, string][]} */ (known(total) ? [['Time', seconds((value / 100) * total)]] : []),
    href: threads === 1 ? undefined : href('threads', { run: id }),
  }));
  return shareBar({ label: 'Time by category', axis: { label: 'Share', unit: '%' }, parts });
}

/**
 * @param {Run} run
 * @param {LimitShare[]} limits
 */
function limitBar({ id }, limits) {
  if (!limits.length) return null;
  const parts = limits.map(({ limit, coverage, time_s: time, loop_count: loops }) => {
    const { label, help, color } = limit ? LIMITS[limit] : UNKNOWN_LIMIT;
    /** @type {[string, string][]} */
    const values = [
      ['Time', known(time) ? seconds(time) : ''],
      ['Loops', count(loops)],
    ];
    const link = href('loops', { run: id, limited_by: limit });
    return { label, title: `${label}. ${help}`, value: coverage, color, values: values.filter(([, text]) => text), href: link };
  });
  const rest = { label: 'Elsewhere', value: parts.reduce((left, { value }) => left - value, 100), color: OTHER_COLOR };
  const shown = [...parts, rest].filter(({ value }) => value >= LEAST_CATEGORY_PERCENT);
  const title = limits[0].limit_basis === 'l1_model' ? 'By what limits its loops, modelled with all data in L1' : 'By what limits its loops';
  const bar = shareBar({ label: 'Time by what limits loops', axis: { label: 'Share', unit: '%' }, parts: shown });
  return [h('h3', { class: 'subhead' }, title), bar];
}

/**
 * Resolves to the card, and the function that follows a change of zoom.
 * @param {OverviewPage} page
 * @param {Promise<{limits: LimitShare[]}>} overview
 */
export async function timeCard(page, overview) {
  /** @param {string} focus */
  const load = (focus) => get(`/runs/${page.run.id}/icicle`, { focus }, page.signal);
  const [whole, { limits }] = await Promise.all([load(''), overview]);
  const causes = limitBar(page.run, limits);
  const bar = categoryBar(page.run);
  const categories = bar && [h('h3', { class: 'subhead' }, 'By category'), bar];
  const { unit } = page.run;
  const element = h('div');
  const update = async () => {
    const { zoom } = page.state;
    const view = zoom ? await load(zoom) : whole;
    if (zoom !== page.state.zoom) return;
    const hadFocus = element.contains(document.activeElement);
    const figure = icicle(page, view);
    const actions = zoom
      ? h('a', { href: page.href({ zoom: '' }) }, 'Show the whole run')
      : h('span', { class: 'muted' }, 'Module, function, loop. Click to zoom.');
    fill(element, chartCard({ title: unit ? `Where the ${unit} go` : 'Where the time goes', actions }, figure, categories, causes));
    if (hadFocus) figure.querySelector('svg')?.focus({ preventScroll: true });
  };
  await update();
  return { element, update };
}
