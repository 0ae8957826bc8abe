/* The compared runs, a line each: total, speedup, verdict and paired share, and what can be done with it. */
import { button, fixedIfSaved, linkButton } from '../../components/controls.js';
import { badge } from '../../components/layout.js';
import { popover } from '../../components/popover.js';
import { classes, h, whenShown } from '../../dom.js';
import { fixed, known, percent, plural, ratio, seconds, signed } from '../../format.js';
import { measureOf } from '../../measures.js';
import { href, saved } from '../../url.js';
import { baselineBadge, interval, tone, verdictBadge } from './figures.js';
import { columnsOf, setColumns } from './state.js';

/** @import { Child } from '../../dom.js' */
/** @import { ComparedRun, Comparison, Judged, Page } from './types.js' */

/** @typedef {{heading: Child, help?: string, class?: string, cell: (run: ComparedRun, at: number) => Child}} RunColumn */

const LEAST_REMAINDER = 0.005; // of a total
const NOTABLE_WALL_POINTS = 5; // between its change and the total's
const WELL_PAIRED_PERCENT = 98;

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
      item('Explain its change', () => page.set({ focus: id, picture: 'waterfall', zoom: '' })),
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
function nameColumn(page, { runs, baseline, unit }) {
  const { total } = measureOf({ unit });
  const least = Math.min(...runs.map((run) => run[total] ?? Infinity));
  const differ = runs.length > 2 && runs.some((run) => (run[total] ?? least) > least);
  return {
    heading: plural(runs.flatMap((run) => run.ids).length, 'run'),
    class: 'name-cell',
    cell: (run, at) => {
      const fastest = differ && run[total] === least;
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

/**
 * @param {Comparison} comparison
 * @param {ComparedRun} run
 */
function totalFigure(comparison, run) {
  const { total, repeats, format } = measureOf(comparison);
  const title = run.ids.length > 1 && `The mean of ${run[repeats].map((value) => format(value)).join(', ')}`;
  return h('strong', { title }, format(run[total]));
}

/**
 * @param {{unit: string}} comparison
 * @param {Judged & {noise?: string, thread_samples?: number | null}} figure a run's total, or its wall time
 */
function percentChange(comparison, figure) {
  const { delta, low, high, format } = measureOf(comparison);
  const { change_percent: change, p_value: p, repeats_to_settle: repeats, thread_samples: samples } = figure;
  const isNoisy = known(figure[low]) && figure.noise !== 'none';
  const lines = [
    signed(figure[delta], format),
    isNoisy && `95% interval: ${interval(figure[low], figure[high], format)}`,
    isNoisy && `p: ${fixed(p, 3)}`,
    known(repeats) && `${repeats} repeats of each would settle it`,
    known(samples) && `${plural(samples, 'sample')}${comparison.unit === 's' ? ' on its longest thread' : ''}`,
  ];
  const text = signed(change, (size) => percent(size, size < 9.95 ? 1 : 0));
  return h('span', { class: tone(change, figure.within_noise), title: lines.filter(Boolean).join('\n') }, text);
}

/**
 * A column is there only where it has something to say.
 * @param {Comparison} comparison
 * @returns {RunColumn[]}
 */
function figureColumns(comparison) {
  const { runs, baseline, by, unit, adds_up: addsUp } = comparison;
  const { total, remainder, low, label, format } = measureOf(comparison);
  const hasTotals = unit !== '%';
  /** @type {(cell: (run: ComparedRun) => Child) => RunColumn['cell']} */
  const unlessBaseline = (cell) => (run, at) => at !== baseline && cell(run);
  /** @type {(RunColumn & {shown: boolean})[]} */
  const columns = [
    {
      heading: unit === 's' ? 'Total' : label,
      help: unit === 's' ? 'Profiled time' : 'All that the run counted',
      shown: hasTotals,
      cell: (run) => totalFigure(comparison, run),
    },
    {
      heading: hasTotals && 'Change',
      help: 'From the baseline’s total',
      shown: true,
      cell: (run, at) => (at === baseline ? baselineBadge() : hasTotals && percentChange(comparison, run)),
    },
    {
      heading: 'Speedup',
      class: 'minor',
      help: 'The baseline’s total over this one',
      shown: unit === 's',
      cell: unlessBaseline((run) => ratio(run.speedup)),
    },
    {
      heading: 'Verdict',
      class: 'verdict',
      help: 'Whether the change in the total is real',
      // Where no noise is known every verdict is "unsure", which the note under the table says better.
      shown: runs.some((run) => known(run[low])),
      cell: unlessBaseline((run) => verdictBadge(run.verdict, run.real_but_small, run)),
    },
    {
      heading: 'Wall time',
      class: 'minor',
      help: 'From start to end, with the waiting that is not sampled',
      shown: runs.some((run) => run.wall),
      cell: ({ wall, change_percent: change }) => [
        wall && Math.abs((wall.change_percent ?? NaN) - (change ?? 0)) > NOTABLE_WALL_POINTS && [percentChange(comparison, wall), '\u2002'],
        h('span', { class: 'muted' }, seconds(wall?.time_s)),
      ],
    },
    {
      heading: 'Paired',
      class: 'minor',
      help: 'The share of its rows that every run has',
      shown: runs.some((run) => (run.paired_percent ?? 100) < WELL_PAIRED_PERCENT),
      cell: (run) => h('span', { class: 'muted' }, pairedShare(run)),
    },
    {
      heading: by === 'loop' ? 'Outside loops' : 'In no row',
      class: 'minor',
      help: 'The remainder: the rows and this add up to the total',
      shown: addsUp && runs.some((run) => Math.abs(run[remainder] ?? 0) > LEAST_REMAINDER * (run[total] ?? 0)),
      cell: (run) => h('span', { class: 'muted' }, format(run[remainder])),
    },
  ];
  return columns.filter(({ shown }) => shown).map((column) => ({ ...column, class: classes('number', column.class) }));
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
  whenShown(scroller, () => (scroller.scrollTop = scrolled));
  return scroller;
}
