/* Puts the repeats of one measurement in one column, so that their spread tells what is noise. */
import { get } from '../../api.js';
import { button } from '../../components/controls.js';
import { formDialog } from '../../components/dialog.js';
import { h } from '../../dom.js';
import { runTotal } from '../../format.js';
import { columnsOf, setColumns } from './state.js';

/** @import { Run, RunSummary } from '../../types.js' */
/** @import { Comparison, Page } from './types.js' */

/** @type {(ids: number[]) => Promise<Run[]>} */
const loadRuns = (ids) => Promise.all(ids.map((id) => get(`/runs/${id}`)));

/**
 * The ids of a run and its repeats.
 * @param {Page} page
 * @param {RunSummary} run
 */
export async function repeatsOf(page, { report, repeat_group: group }) {
  /** @type {{rows: RunSummary[]}} */
  const { rows } = await get('/runs', { report, sort: 'id', limit: page.session.limits.runs_per_comparison });
  return rows.filter((run) => run.repeat_group === group).map((run) => run.id);
}

/**
 * The page's columns, where each lone repeat has become all the repeats of its report.
 * @param {Page} page
 */
export async function withAllRepeats(page) {
  const columns = columnsOf(page);
  const firsts = await loadRuns(columns.map(([id]) => id));
  const placed = new Set(columns.filter((ids) => ids.length > 1).flat());
  const grouped = [];
  for (const [at, ids] of columns.entries()) {
    if (ids.length > 1 || !firsts[at].repeat_group) grouped.push(ids);
    else if (!placed.has(ids[0])) {
      const repeats = (await repeatsOf(page, firsts[at])).filter((id) => !placed.has(id));
      for (const id of repeats) placed.add(id);
      grouped.push(repeats);
    }
  }
  return grouped;
}

/**
 * Offered when a run stands alone although its report holds repeats of it.
 * @param {Page} page
 * @param {Comparison} comparison
 * @param {Run[]} ends the baseline's run and the focus column's
 */
export function repeatsOffer(page, { runs, baseline, focus }, ends) {
  const alone = [baseline, focus].some(
    (at, end) => runs[at].ids.length === 1 && ends[end].repeat_group && ends[end].report_runs > 1,
  );
  const group = async () => setColumns(page, await withAllRepeats(page));
  return alone && ends[0].repeat_group !== ends[1].repeat_group && button('Use all the repeats', group, { kind: 'inline' });
}

/** @param {Page} page */
export async function groupDialog(page) {
  const columns = columnsOf(page);
  const runs = await loadRuns(columns.flat());
  const lines = runs.map(({ id, name, ...run }) => {
    const value = columns.findIndex((ids) => ids.includes(id)) + 1;
    return h(
      'label',
      null,
      h('input', {
        class: 'input',
        type: 'number',
        name: id,
        value,
        min: 1,
        required: true,
        'aria-label': `Column of ${name}`,
      }),
      h('span', { class: 'clip' }, name),
      h('span', { class: 'spacer number faint' }, runTotal(run)),
    );
  });
  /** @param {FormData} values */
  const onSubmit = (values) => {
    const numberOf = (/** @type {number} */ id) => Number(values.get(String(id)));
    const ids = columns.flat();
    const numbers = [...new Set(ids.map(numberOf))].sort((a, b) => a - b);
    setColumns(
      page,
      numbers.map((number) => ids.filter((id) => numberOf(id) === number)),
    );
  };
  formDialog(
    { title: 'Group repeats', submit: 'Group', onSubmit },
    h(
      'p',
      { class: 'muted' },
      'Give each run its column. Runs with one number are repeats: the column shows their mean, and their spread tells what is noise.',
    ),
    h('div', { class: 'run-choices' }, lines),
  );
}
