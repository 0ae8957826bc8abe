/* The compared runs, a line each: total, speedup, verdict and paired share, and what can be done with it. */
import { button, fixedIfSaved, linkButton } from '../../components/controls.js';
import { badge } from '../../components/layout.js';
import { popover } from '../../components/popover.js';
import { classes, h } from '../../dom.js';
import { fixed, known, percent, plural, ratio, seconds, signed } from '../../format.js';
import { href, saved } from '../../url.js';
import { baselineBadge, interval, tone, verdictBadge, verdictFootnote } from './figures.js';
import { columnsOf, setColumns } from './state.js';

/** @import { Child } from '../../dom.js' */
/** @import { ComparedRun, Comparison, Page } from './types.js' */

/** @typedef {{heading: Child, help?: string, class?: string, cell: (run: ComparedRun, at: number) => Child}} RunColumn */

const LEAST_REMAINDER = 0.0005; // of a total

/**
 * @param {Page} page
 * @param {Comparison} comparison
 * @param {number} at
 */
function runMenu(page, { runs, baseline }, at) {
  const { id, ids, name } = runs[at];
  const columns = runs.map((run) => run.ids);
  /** @type {(...put: number[][]) => number[][]} */
  const replaced = (...put) => [...columns.slice(0, at), ...put, ...columns.slice(at + 1)];
  /** @param {number} to */
  const move = (to) => {
    const others = replaced();
    setColumns(page, [...others.slice(0, to), ids, ...others.slice(to)]);
  };
  /** @type {(label: string, act: () => void) => HTMLElement} */
  const item = (label, act) => button(label, act, { kind: 'quiet' });
  const content = () => [
    at !== baseline && item('Make it the baseline', () => setColumns(page, columns, id)),
    at !== baseline &&
      runs.length > 2 &&
      item('Explain its change', () => page.set({ focus: id, picture: 'waterfall' })),
    at > 0 && item('Move up', () => move(at - 1)),
    at < runs.length - 1 && item('Move down', () => move(at + 1)),
    ids.length > 1 && item('Separate the repeats', () => setColumns(page, replaced(...ids.map((each) => [each])))),
    linkButton('Open the run', href('overview', { run: id }), { kind: 'quiet' }),
    item('Remove from the comparison', () => setColumns(page, replaced())),
  ];
  return popover(`Actions for ${name}`, content, { kind: 'quiet', icon: 'more', iconOnly: true });
}

/**
 * @param {Page} page
 * @param {Comparison} comparison
 * @returns {RunColumn}
 */
function nameColumn(page, { runs, baseline }) {
  const least = Math.min(...runs.map((run) => run.profiled_s ?? Infinity));
  const differ = runs.length > 2 && runs.some((run) => (run.profiled_s ?? least) > least);
  return {
    heading: plural(runs.flatMap((run) => run.ids).length, 'run'),
    class: 'name-cell',
    cell: (run, at) => {
      const fastest = differ && run.profiled_s === least;
      const radio = h('input', {
        type: 'radio',
        name: 'baseline',
        checked: at === baseline,
        title: 'Make it the baseline',
        'aria-label': `Baseline: ${run.name}`,
        'data-focus': `baseline:${run.id}`,
        onchange: () => setColumns(page, columnsOf(page), run.id),
      });
      return h(
        'span',
        { class: classes('compared-name', fastest && 'fastest') },
        fixedIfSaved(radio),
        h(
          'a',
          { class: 'clip', href: href('overview', { run: run.id }), title: `${run.project}: ${run.name}` },
          run.name,
        ),

        fastest && badge('fastest', 'faster'),
      );
    },
  };
}

/**
 * Only a run with nothing unpaired reads 100%.
 * @param {ComparedRun} run
 */
const pairedShare = ({ paired_percent: share }) => percent(known(share) && share < 100 ? Math.min(share, 99.9) : share);

/** @param {ComparedRun} run */
function total({ profiled_s: mean, repeats_s: repeats }) {
  const title = repeats.length > 1 && `The mean of ${repeats.map(seconds).join(', ')}`;
  return h('strong', { title }, seconds(mean));
}

/** @param {ComparedRun} run */
function totalChange({ change_percent: change, delta_s: delta, low_s: low, high_s: high, p_value: p, ...run }) {
  const lines = [
    signed(delta, seconds),
    known(low) && `95% interval: ${interval(low, high, seconds)}`,
    known(p) && `p: ${fixed(p, 3)}`,
    known(run.thread_samples) && `${plural(run.thread_samples, 'sample')} on its longest thread`,
  ];
  const text = signed(change, (size) => percent(size, size < 9.95 ? 1 : 0));
  return h('span', { class: tone(change, run.within_noise), title: lines.filter(Boolean).join('\n') }, text);
}

/**
 * @param {Comparison} comparison
 * @returns {RunColumn[]}
 */
function figureColumns({ runs, baseline, by, adds_up: addsUp }) {
  /** @type {(cell: (run: ComparedRun) => Child) => RunColumn['cell']} */
  const unlessBaseline = (cell) => (run, at) => at !== baseline && cell(run);
  const verdict = {
    heading: 'Verdict',
    class: 'verdict',
    help: 'Whether the change in the total is real',
    cell: unlessBaseline((run) => verdictBadge(run.verdict, run.real_but_small, run)),
  };
  /** @type {RunColumn} */
  const remainder = {
    heading: by === 'loop' ? 'Outside loops' : 'In no row',
    class: 'minor',
    help: 'The remainder: the rows and this add up to the total',
    cell: (run) => h('span', { class: 'muted' }, seconds(run.remainder_s)),
  };
  /** @type {RunColumn[]} */
  const columns = [
    { heading: 'Total', help: 'Profiled time', cell: total },
    {
      heading: 'Change',
      help: 'From the baseline’s total',
      cell: (run, at) => (at === baseline ? baselineBadge() : totalChange(run)),
    },
    {
      heading: 'Speedup',
 class: 'minor',
      help: 'The baseline’s total over this one',
      cell: unlessBaseline((run) => ratio(run.speedup)),
    },
    // Where no noise is known every verdict is "unsure", which the note under the table says better.
    ...(runs.some((run) => known(run.low_s)) ? [verdict] : []),
    {
      heading: 'Paired',
 class: 'minor',
      help: 'The share of its rows’ time that is in rows which every run has',
      cell: (run) => h('span', { class: 'muted' }, pairedShare(run)),
    },
    ...(addsUp && runs.some((run) => Math.abs(run.remainder_s ?? 0) > LEAST_REMAINDER * (run.profiled_s ?? 0)) ? [remainder] : []),
  ];
  return columns.map((column) => ({ ...column, class: classes('number', column.class) }));
}

/**
 * @param {Page} page
 * @param {Comparison} comparison
 * @param {RunColumn[]} [bars] go after the names
 * @param {RunColumn[]} [heat] go after the figures
 */
export function runsTable(page, comparison, bars = [], heat = []) {
  /** @type {RunColumn} */
  const menus = { heading: '', class: 'menu-cell', cell: (_, at) => !saved && runMenu(page, comparison, at) };
  const columns = [nameColumn(page, comparison), ...bars, ...figureColumns(comparison), ...heat, menus];
  const headings = columns.map((column) => h('th', { class: column.class, title: column.help }, column.heading));
  /** @type {(run: ComparedRun, at: number) => HTMLElement} */
  const line = (run, at) =>
    h(
      'tr',
      null,
      columns.map((column) => h('td', { class: column.class }, column.cell(run, at))),
    );
  const table = h(
    'table',
    { class: 'table', 'aria-label': 'Compared runs' },
    h('thead', null, h('tr', null, headings)),
    h('tbody', null, comparison.runs.map(line)),
  );
  const scroller = h('div', { class: 'compared-runs' }, table);
  // A long list stays where it was when one of its runs is moved or made the baseline.
  const scrolled = document.querySelector('.compared-runs')?.scrollTop ?? 0;
  const shown = new ResizeObserver(() => {
    if (!scroller.isConnected) return;
    scroller.scrollTop = scrolled;
    shown.disconnect();
  });
  shown.observe(scroller);
  return [scroller, verdictFootnote(comparison, comparison.runs.map((run) => run.verdict))];
}
