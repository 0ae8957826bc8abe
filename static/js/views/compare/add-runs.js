/* Adds runs of any upload or project to the comparison. */
import { get } from '../../api.js';
import { columnKey } from '../../components/compare-link.js';
import { button, searchBox } from '../../components/controls.js';
import { formDialog } from '../../components/dialog.js';
import { badge } from '../../components/layout.js';
import { fill, h } from '../../dom.js';
import { count, runTotal } from '../../format.js';
import { repeatsOf, withAllRepeats } from './repeats.js';
import { columnsOf, setColumns } from './state.js';

/** @import { List, RunSummary } from '../../types.js' */
/** @import { Page } from './types.js' */

const LISTED_RUNS = 300;

/**
 * @param {RunSummary} run
 * @param {Map<string, RunSummary>} ticked
 */
function choiceLine(run, ticked) {
  const key = columnKey(run);
  const tick = () => ticked.delete(key) || ticked.set(key, run);
  return h(
    'label',
    null,
    h('input', { type: 'checkbox', checked: ticked.has(key), onchange: tick }),
    h('span', { class: 'clip', title: run.name }, run.repeat_group ? run.name.replace(/ #\d+$/, '') : run.name),
    Boolean(run.repeat_group) && badge(`${count(run.report_runs)} repeats`),
    h('span', { class: 'spacer' }),
    h('span', { class: 'clip faint' }, run.project),
    h('span', { class: 'number muted' }, !run.repeat_group && runTotal(run)),
  );
}

/**
 * @param {Page} page
 * @param {RunSummary[]} runs
 * @param {boolean} asRepeats
 */
async function add(page, runs, asRepeats) {
  if (!runs.length) throw new Error('Tick the runs to add');
  const present = runs.some((run) => run.repeat_group) ? await withAllRepeats(page) : columnsOf(page);
  const compared = new Set(present.flat());
  const chosen = await Promise.all(runs.map((run) => (run.repeat_group ? repeatsOf(page, run) : [run.id])));
  const added = (asRepeats ? [chosen.flat()] : chosen).map((ids) => ids.filter((id) => !compared.has(id)));
  const columns = [...present, ...added.filter((ids) => ids.length)];
  const most = page.session.limits.runs_per_comparison;
  if (columns.flat().length > most) throw new Error(`A comparison holds at most ${count(most)} runs`);
  setColumns(page, columns);
}

/** @param {Page} page */
async function addDialog(page) {
  const compared = new Set(columnsOf(page).flat());
  /** @type {Map<string, RunSummary>} */
  const ticked = new Map();
  const choices = h('div', { class: 'run-choices tall' });
  let latest = '';
  /** @param {string} q */
  const show = async (q) => {
    latest = q;
    /** @type {List<RunSummary>} */
    const { rows, total } = await get('/runs', { q, limit: LISTED_RUNS });
    if (q !== latest) return;
    const offered = new Map(rows.filter(({ id }) => !compared.has(id)).map((run) => [columnKey(run), run]));
    const note = total > rows.length ? 'Search to find older runs.' : !offered.size && 'No other run matches.';
    fill(
      choices,
      [...offered.values()].map((run) => choiceLine(run, ticked)),
      note && h('p', { class: 'muted' }, note),
    );
  };
  await show('');
  const onSubmit = (/** @type {FormData} */ values) => add(page, [...ticked.values()], values.has('repeats'));
  formDialog(
    { title: 'Add runs', submit: 'Add', onSubmit },
    searchBox('Search runs', '', show),
    choices,
    h(
      'label',
      { class: 'checkbox' },
      h('input', { type: 'checkbox', name: 'repeats' }),
      'They are repeats: put them in one column',
    ),
  );
}

/** @type {(page: Page, kind: string) => HTMLElement} */
export const addRunsButton = (page, kind) => button('Add runs…', () => addDialog(page), { kind, icon: 'compare' });
