/* The choices that change the answer, as opposed to those that only filter the table. */
import { button, fixedIfSaved, labelled, segmented, select } from '../../components/controls.js';
import { downloadHtmlButton } from '../../components/download-html.js';
import { spacer, toolbar } from '../../components/layout.js';
import { popover } from '../../components/popover.js';
import { h } from '../../dom.js';
import { basisControl } from '../../insight/basis.js';
import { measureOf } from '../../measures.js';
import { saved } from '../../url.js';
import { addRunsButton } from './add-runs.js';
import { groupDialog } from './repeats.js';
import { NO_ROWS, comparisonQuery, setColumns } from './state.js';

/** @import { Run } from '../../types.js' */
/** @import { Comparison, Page } from './types.js' */

const KINDS = [
  { value: 'function', label: 'Functions' },
  { value: 'loop', label: 'Loops' },
  { value: 'module', label: 'Modules' },
  { value: 'category', label: 'Categories' },
];
const PAIRINGS = [
  { value: 'source', label: 'Source', title: 'Pair the same source code, whatever each compiler named it' },
  { value: 'symbol', label: 'Symbols', title: 'Pair the functions of the binaries, each with all that was inlined into it' },
  { value: 'exact', label: 'Exact', title: 'Pair only equal names in equal modules' },
];
const TIMES = [
  { value: 'own', label: 'Own', title: 'Each function without those that it calls' },
  { value: 'total', label: 'With callees', title: 'Each function with all that it calls. These do not add up to the run.' },
];
const PICTURES = [
  { value: 'waterfall', label: 'Waterfall', title: 'From the baseline’s total to one other' },
  { value: 'bars', label: 'Bars', title: 'A stacked bar for each run, and a heat grid of the largest changes' },
  { value: 'calls', label: 'Calls', title: 'A flame graph of both runs, coloured by what changed' },
  { value: 'none', label: 'Table', title: 'Give the whole page to the table' },
];
const MARGINS = [0.5, 1, 2, 5, 10];

/**
 * Totals with callees do not add up, so they have neither a waterfall nor bars.
 * @param {Comparison} comparison
 */
function usualPicture({ runs, waterfall, time, has_call_paths: hasPaths }) {
  if (runs.length !== 2) return 'bars';
  return waterfall ? 'waterfall' : time === 'total' && hasPaths ? 'calls' : 'bars';
}

/** @param {Comparison} comparison */
const picturesOf = ({ waterfall, has_call_paths: hasPaths }) =>
  PICTURES.filter(({ value }) => (value === 'waterfall' ? waterfall : value !== 'calls' || hasPaths));

/** @type {(page: Page, comparison: Comparison) => string} */
export const pictureOf = ({ state }, comparison) =>
  picturesOf(comparison).some(({ value }) => value === state.picture) ? state.picture : usualPicture(comparison);

/**
 * Chooses the run that is set against the baseline, where there is a choice.
 * @param {Page} page
 * @param {Comparison} comparison
 */
export function focusSelect(page, { runs, baseline, focus }, label = 'Run to explain') {
  if (runs.length < 3) return undefined;
  const options = runs.filter((_, at) => at !== baseline).map(({ id, name }) => ({ value: String(id), label: name }));
  return fixedIfSaved(select(label, options, String(runs[focus].id), (id) => page.set({ focus: Number(id), zoom: '' })));
}

/**
 * @param {Page} page
 * @param {Comparison} comparison
 * @param {boolean} hasMaxima
 * @param {boolean} isSerial both bases are then the same
 */
export function basisChoice(page, { basis, has_thread_times: perThread, unit }, hasMaxima, isSerial) {
  if (unit !== 's' || isSerial || !(perThread || hasMaxima || basis === 'longest')) return null;
  return fixedIfSaved(basisControl(basis, (value) => page.set({ basis: value }), perThread));
}

/**
 * @param {Page} page
 * @param {Comparison} comparison
 */
function moreMenu(page, comparison) {
  const { runs, margin } = comparison;
  const margins = [...new Set([...MARGINS, margin])].map((step) => ({ value: String(step), label: `${step}%` }));
  const { total } = measureOf(comparison);
  const byTotal = [...runs].sort((a, b) => (a[total] ?? 0) - (b[total] ?? 0)).map((run) => run.ids);
  const content = () => [
    button('Group repeats…', () => groupDialog(page), { kind: 'quiet' }),
    button('Order the runs, fastest first', () => setColumns(page, byTotal), { kind: 'quiet' }),
    downloadHtmlButton('/compare/html', comparisonQuery(page)),
    h('hr'),
    h('div', { class: 'margin-choice' }, h('span', { class: 'muted' }, 'Pairing'), pairingChoice(page, comparison)),
    h(
      'div',
      { class: 'margin-choice' },
      h('span', { class: 'muted' }, 'Margin: the smallest change that matters'),
      segmented('Margin', margins, String(margin), (step) => page.set({ margin: Number(step) })),
    ),
  ];
  return popover('Repeats, order, pairing and margin', content, { icon: 'more', iconOnly: true });
}

/**
 * Symbols differ from source functions only where the runs see through inlining.
 * @param {Page} page
 * @param {Comparison} comparison
 */
function pairingChoice(page, { by, pairing, functions, has_inlining: hasInlining }) {
  const hasSymbols = hasInlining && ['function', 'loop'].includes(by);
  const options = PAIRINGS.filter(({ value }) => hasSymbols || value !== 'symbol');
  const chosen = hasSymbols && pairing === 'source' ? functions : pairing;
  /** @param {string} value */
  const choose = (value) =>
    page.set({
      ...NO_ROWS,
      module: '',
      time: 'own',
      pairing: value === 'exact' ? value : 'source',
      functions: value === 'symbol' ? value : 'auto',
    });
  return fixedIfSaved(segmented('Pairing', options, chosen, choose));
}

/**
 * @param {Page} page
 * @param {Comparison} comparison
 */
export function timeChoice(page, { by, pairing, time, has_callers: hasCallers }) {
  if (!hasCallers || by !== 'function' || pairing === 'exact' || page.state.functions === 'symbol') return null;
  return segmented('Own or total time', TIMES, time, (value) => page.set({ time: value, open: 'none' }));
}

/**
 * @param {Page} page
 * @param {Comparison} comparison
 * @param {Run[]} ends the baseline's run and the focus column's
 */
export function settingsBar(page, comparison, ends) {
  const { by, runs } = comparison;
  const anew = { ...NO_ROWS, module: '' };
  /** @param {string} picture */
  const setPicture = (picture) => page.set({ picture: picture === usualPicture(comparison) ? 'auto' : picture });
  const bar = toolbar(
    h('h1', null, 'Compare'),
    segmented('Compare by', KINDS, by, (value) => page.set({ ...anew, by: value, columns: [], sort: '' })),
    (comparison.pairing === 'exact' || page.state.functions === 'symbol') && labelled('Pairing', pairingChoice(page, comparison)),
    timeChoice(page, comparison),
    basisChoice(
      page,
      comparison,
      ends.some((run) => run.metrics.functions.includes('max_time_s')),
      runs.length <= 2 && ends.every((run) => run.threads === 1),
    ),
    spacer(),
    (runs.length > 1 || page.state.picture === 'none') &&
      segmented('Picture', picturesOf(comparison), pictureOf(page, comparison), setPicture),
    !saved && h('span', { class: 'compare-actions' }, addRunsButton(page, runs.length > 1 ? '' : 'primary'), moreMenu(page, comparison)),
  );
  bar.classList.add('compare-settings');
  return bar;
}
