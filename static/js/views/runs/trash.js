/* Emptying the trash, of exactly the runs that were shown. */
import { get, send } from '../../api.js';
import { formDialog } from '../../components/dialog.js';
import { h } from '../../dom.js';
import { count, plural } from '../../format.js';

/** @import { RunSummary } from '../../types.js' */
/** @import { Page } from '../runs.js' */

/** The most that the server gives in one page. */
export const ALL_ROWS = 20000;
const MOST_NAMED = 8;
const IDS_PER_REQUEST = 500;

/**
 * The runs that pass the page's filters and search.
 * @param {Page} page
 * @returns {Promise<RunSummary[]>}
 */
export async function listedRuns({ state: { project, tag, trash, q }, signal }) {
  return (await get('/runs', { project, tag, trash, q, limit: ALL_ROWS }, signal)).rows;
}

/** @param {RunSummary[]} runs */
async function destroy(runs) {
  const ids = runs.map((run) => run.id);
  while (ids.length) await send('DELETE', `/trash?runs=${ids.splice(0, IDS_PER_REQUEST)}`);
}

/**
 * @param {Page} page
 * @param {{trashed: number, inTrash: RunSummary[]}} found the trash as it was when the page was drawn
 */
export async function emptyTrash(page, { trashed, inTrash }) {
  const shown = new Set(inTrash.map((run) => run.id));
  const runs = (await listedRuns(page)).filter((run) => shown.has(run.id));
  if (!runs.length) return page.reload();
  const others = trashed - runs.length;
  return formDialog(
    { title: 'Empty the trash?', submit: 'Delete for good', onSubmit: () => destroy(runs).then(page.reload) },
    h('p', null, `This deletes ${plural(runs.length, 'run')} and their kept files. It cannot be undone.`),
    h(
      'div',
      null,
      runs.slice(0, MOST_NAMED).map((run) => h('div', { class: 'clip' }, h('strong', null, run.name), ` in ${run.project}`)),
      runs.length > MOST_NAMED && `and ${count(runs.length - MOST_NAMED)} more`,
    ),
    others > 0 &&
      h('p', { class: 'muted' }, `${plural(others, 'other run')} ${others > 1 ? 'stay' : 'stays'} in the trash.`),
  );
}
