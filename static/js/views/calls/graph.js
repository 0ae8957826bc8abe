/* What the Calls page opens with: a sentence and the flame graph. */
import { flameCard } from '../../charts/flame.js';
import { OTHER_COLOR, categoryColor } from '../../colors.js';
import { answer, strong } from '../../components/layout.js';
import { h } from '../../dom.js';
import { known, percent, seconds, sourcePlace } from '../../format.js';
import { shortName } from '../../names.js';
import { hotPath, hottestEnd } from './tree.js';

/** @import { CallsPage } from '../calls.js' */
/** @import { CallNode, CallTree } from './tree.js' */

const NAME_ROOM = 40;
const NOTABLE_CUT_PERCENT = 1;

/** @type {(page: CallsPage, node: CallNode) => string} */
export const zoomTo = (page, { kind, id }) => page.href({ zoom: kind === 'run' ? '' : id, selected: '', open: 'hot' });

/** @param {CallNode} node */
const named = ({ label, name }) => h('strong', { title: name }, shortName(label, NAME_ROOM));

/** @type {(coverage: number, time: number | null) => string} */
const share = (coverage, time) => (known(time) ? `${percent(coverage)} (${seconds(time)})` : percent(coverage));

/**
 * @param {CallTree} tree
 * @param {string} whole
 */
function topDown({ nodes, path }, whole) {
  const [root] = nodes;
  const [last, ...above] = [...path, ...hotPath(nodes)].reverse();
  const holder = above.find(({ kind }) => kind === 'function');
  const { coverage, time } = hottestEnd(nodes);
  if (!coverage) return 'No single path here has much time of its own.';
  const isLoop = last.kind === 'loop';
  const place = [isLoop && 'the ', named(last), holder && [isLoop ? ', in ' : ', called from ', named(holder)]];
  const ending = ['hottest path ends in ', ...place, ': ', strong(share(coverage, time))];
  if (root.kind === 'run') return ['The ', ...ending, ` of ${whole}.`];
  const opening = [named(root), ' takes ', strong(share(root.total_coverage, root.total_time_s)), ` of ${whole} on this path.`];
  return last === root ? opening : [...opening, ' Its ', ...ending, '.'];
}

/**
 * @param {CallTree} tree
 * @param {string} whole
 */
function bottomUp({ nodes, path }, whole) {
  const [root] = nodes;
  const [leaf = root.below[0]] = [...path, root].slice(1);
  if (!leaf) return 'No stack here reaches a known function.';
  const opening = [named(leaf), ' itself takes ', strong(share(leaf.total_coverage, leaf.total_time_s)), ` of ${whole}`];
  const callers = [];
  for (let node = root; node; [node] = node.below) if (node !== leaf && node.kind === 'function') callers.push(node);
  // The kernel's and libraries' inner calls tell the reader nothing.
  const caller = (root === leaf || root.kind === 'run' ? callers.find(({ file }) => file) : null) ?? callers[0];
  if (!caller) return [...opening, '.'];
  return [...opening, `, ${percent((100 * caller.total_coverage) / leaf.total_coverage, 0)} of that under `, named(caller), '.'];
}

/**
 * @param {CallsPage} page
 * @param {CallTree} tree
 */
export function callsAnswer({ run, state }, tree) {
  const whole = state.thread ? 'this thread' : 'the run';
  if (state.q)
    return answer(`Functions that match “${state.q}” take ${tree.matched_at_least ? 'at least ' : ''}`, strong(percent(tree.matched_coverage)), ` of ${whole}, with what they call.`);
  const cut = run.cut_stacks_percent ?? 0;
  const note = cut >= NOTABLE_CUT_PERCENT && h('span', { class: 'muted' }, ` ${percent(cut)} of the time has a stack that ends early.`);
  return answer(...[(state.direction === 'up' ? bottomUp : topDown)(tree, whole)].flat(), note);
}

/**
 * @param {CallsPage} page
 * @param {CallNode} node
 * @returns {[string, string][]}
 */
function tipValues({ state }, node) {
  const total = share(node.total_coverage, node.total_time_s);
  /** @type {[string, string | null | false][]} */
  const values = [
    [state.direction === 'up' ? 'Own, on this path' : 'Total', total],
    ['Own', state.direction === 'down' && share(node.coverage, node.time_s)],
    [node.inlined ? 'Inlined from' : 'Source', sourcePlace({ file: node.file, first_line: node.line })],
    ['Module', node.module],
  ];
  return values.flatMap(([label, value]) => (value ? [[label, value]] : []));
}

/**
 * Frames have their category's colour. Loops are pale, and during a search so is all that it does not find.
 * @param {CallsPage} page
 * @param {CallTree} tree
 */
export function callsGraph(page, { nodes, path }) {
  const { q, direction } = page.state;
  const colorOf = (/** @type {CallNode} */ { category, match }) => (category && (match || !q) ? categoryColor(category) : OTHER_COLOR);
  /** @type {Map<string, string>} */
  const labels = new Map();
  for (const category of new Set(nodes.flatMap((node) => (node.category && (node.match || !q) ? node.category : []))))
    labels.set(categoryColor(category), labels.has(categoryColor(category)) ? 'Libraries' : category);
  return flameCard({
    label: direction === 'up' ? 'Calls, bottom-up' : 'Calls, top-down',
    nodes,
    path,
    describe: (node) => ({
      label: (room) => shortName(node.label, room),
      get note() {
        return percent(node.total_coverage);
      },
      value: node.total_coverage,
      color: colorOf(node),
      pale: q ? !node.match : node.kind !== 'function',
      get tip() {
        return { title: node.label, values: tipValues(page, node), href: zoomTo(page, node) };
      },
    }),
    legend: [...labels].map(([color, label]) => ({ label, color })),
    actions: path.length
      ? h('a', { href: zoomTo(page, path[0]) }, 'Zoom out')
      : h('span', { class: 'muted' }, 'Click to zoom.'),
  });
}
