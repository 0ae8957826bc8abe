/* The call tree: a flame graph above the same tree in a grid, top-down or bottom-up. */
import { get } from '../api.js';
import { button, checkbox, linkButton, searchBox, segmented, select } from '../components/controls.js';
import { spacer, toolbar } from '../components/layout.js';
import { emptyState } from '../components/states.js';
import { fill, h } from '../dom.js';
import { GRID_PARAMS } from '../grid/grid.js';
import { withoutClosed } from '../grid/tree.js';
import { choice, flag, href, live, text } from '../url.js';
import { hasCallTree } from '../view.js';
import { callsAnswer, callsGraph } from './calls/graph.js';
import { callsGrid } from './calls/table.js';
import { CallTrees } from './calls/tree.js';

/** @typedef {import('../view.js').RunPage<typeof params>} CallsPage */

export const params = {
  ...GRID_PARAMS,
  direction: choice(['down', 'up']),
  thread: text(),
  loops: flag(),
  zoom: live(text()),
  q: live(text()),
  open: live(text('hot')),
};

const DIRECTIONS = [
  { value: 'down', label: 'Top-down', title: 'From the program’s start to what it calls' },
  { value: 'up', label: 'Bottom-up', title: 'From the functions that took the time to their callers' },
];
const MOST_THREADS = 5000;

/** A node's id holds in one tree only. */
const NO_NODES = { zoom: '', selected: '', open: 'hot' };

/**
 * @param {CallsPage} page
 * @param {{position: number, name: string}[]} threads
 */
function threadSelect(page, threads) {
  const options = threads.map(({ position, name }) => ({ value: String(position), label: name }));
  const all = { value: '', label: 'All threads' };
  return select('Thread', [all, ...options], page.state.thread, (thread) => page.set({ thread, selected: '' }));
}

/** @param {CallsPage} page */
function withoutStacks({ run }) {
  return emptyState(
    'This run has no call tree',
    'Make a profile with loopscope record or perf record -g, or import a whole ONE View report that has call chains.',
    linkButton('Functions', href('functions', { run: run.id })),
  );
}

/** @param {CallsPage} page */
export async function render(page) {
  const { run } = page;
  if (!hasCallTree(run)) return { element: h('div', { class: 'page fill' }, withoutStacks(page)) };
  const trees = new CallTrees(page);
  const top = h('div');
  const picture = h('div');
  const drawGraph = async () => {
    const tree = await trees.current();
    if (tree !== (await trees.current())) return;
    const hadFocus = picture.contains(document.activeElement);
    fill(top, callsAnswer(page, tree));
    fill(picture, callsGraph(page, tree));
    if (hadFocus) picture.querySelector('svg')?.focus({ preventScroll: true });
  };
  const [grid, { has_threads: hasThreads }, { rows: threads }] = await Promise.all([
    callsGrid(page, trees),
    trees.current(),
    run.threads === 1 ? { rows: [] } : get(`/runs/${run.id}/threads`, { limit: MOST_THREADS }, page.signal),
    drawGraph(),
  ]);
  const search = searchBox('Search functions', page.state.q, (q) =>
    page.set({ q, open: withoutClosed(page) }, { replace: Boolean(page.state.q) }),
  );
  const tools = toolbar(
    segmented('Direction', DIRECTIONS, page.state.direction, (direction) => page.set({ direction, ...NO_NODES })),
    search,
    hasThreads && threads.length > 1 && threadSelect(page, threads),
    run.stacks === 'source' && run.loop_count > 0 &&
      checkbox('Loops', page.state.loops, (loops) => page.set({ loops, ...NO_NODES }), 'Show loops between calls'),
    spacer(),
    button('Hot path', () => page.set({ open: 'hot', selected: '' })),
    button('Expand all', () => page.set({ open: 'all' })),
    button('Collapse', () => page.set({ open: 'none', selected: '' })),
  );
  return {
    element: h('div', { class: 'page fill' }, top, tools, picture, grid.element),
    update(/** @type {Set<string>} */ changed) {
      search.show(page.state.q);
      return Promise.all([(changed.has('zoom') || changed.has('q')) && drawGraph(), grid.update(changed)]);
    },
  };
}
