/* The differential flame graph: the baseline's call tree and the focus column's as one. */
import { ApiError, get } from '../../api.js';
import { flameCard } from '../../charts/flame.js';
import { OTHER_COLOR } from '../../colors.js';
import { h } from '../../dom.js';
import { signed } from '../../format.js';
import { measureOf } from '../../measures.js';
import { shortName } from '../../names.js';
import { focusSelect } from './settings.js';
import { comparisonQuery, openHref } from './state.js';

/** @import { Comparison, Page, Pair } from './types.js' */

/**
 * @typedef {Pair & {id: string, parent: number | null, kind: string, label: string, row: string | null,
 *   own_before: number, own_after: number}} Frame
 * @typedef {{nodes: Frame[], path: Frame[], basis: string}} ComparedCalls
 */

/** A change that is less than this share of the graph stays grey, and one of this ratio has the full colour. */
const LEAST_SHARE = 0.002;
const LARGE_RATIO = 1.5;
const [SLOWER, FASTER] = ['var(--slower-frame)', 'var(--faster-frame)'];

/**
 * A zoom that these runs do not have gives the whole tree.
 * @param {Page} page
 * @returns {Promise<ComparedCalls>}
 */
export function loadCalls(page, root = page.state.zoom) {
  return get('/compare/calls', { ...comparisonQuery(page), root }, page.signal).catch((error) => {
    if (root && error instanceof ApiError && error.status === 404) return loadCalls(page, '');
    throw error;
  });
}

/** @param {Frame} frame */
const widthOf = ({ before, after }) => (Number(before) + Number(after)) / 2;

/**
 * Widths are the mean of the two, so that what is new and what is gone both show.
 * @param {Page} page
 * @param {Comparison} comparison
 * @param {ComparedCalls} calls
 */
export function callsPicture(page, comparison, { nodes, path, basis }) {
  const { runs, baseline, focus } = comparison;
  const { format, formatDelta, more, less } = measureOf(comparison);
  const [root] = nodes;
  const zoomTo = (/** @type {Frame} */ { kind, id }) => page.href({ zoom: kind === 'run' ? '' : id });
  /** @param {Frame} frame */
  const describe = (frame) => {
    const [before, after] = [Number(frame.before), Number(frame.after)];
    const change = () => signed(after - before, formatDelta);
    const isGrey = frame.within_noise || Math.abs(after - before) < LEAST_SHARE * widthOf(root);
    return {
      label: (/** @type {number} */ room) => shortName(frame.label, room),
      get note() {
        return change();
      },
      value: widthOf(frame),
      color: isGrey ? OTHER_COLOR : after > before ? SLOWER : FASTER,
      pale: isGrey || Math.max(before, after) < LARGE_RATIO * Math.min(before, after),
      get tip() {
        /** @type {[string, string][]} */
        const values = [
          [runs[baseline].name, before ? format(before) : 'absent'],
          [runs[focus].name, after ? format(after) : 'absent'],
          ['Change', frame.within_noise ? `${change()}, within noise` : change()],
          ['Of that, its own', signed(frame.own_after - frame.own_before, formatDelta)],
        ];
        return { title: frame.label, values, href: zoomTo(frame) };
      },
    };
  };
  const canOpen = root.row && comparison.by === 'function' && comparison.functions === 'source';
  return flameCard({
    label: `Calls, from ${runs[baseline].name} to ${runs[focus].name}`,
    nodes,
    path,
    describe,
    legend: [
      { label: more, color: SLOWER },
      { label: less, color: FASTER },
      { label: 'No clear change', color: OTHER_COLOR },
    ],
    actions: [
      focusSelect(page, comparison),
      basis !== comparison.basis && h('span', { class: 'muted' }, 'Over all threads, unlike the table: these stacks are not by thread.'),
      canOpen && h('a', { href: openHref(page, root.row) }, `Open ${shortName(root.label, 40)}`),
      path.length
        ? h('a', { href: zoomTo(path[0]) }, 'Zoom out')
        : h('span', { class: 'muted' }, 'Widths are the mean of the two. Click to zoom.'),
    ],
  });
}
