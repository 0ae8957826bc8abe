/* What can be done to a run, from its header or from the list of runs. */
import { apiUrl, send } from '../api.js';
import { h } from '../dom.js';
import { plural } from '../format.js';
import { reload } from '../url.js';
import { askForBuildLog } from './build-log.js';
import { button, field, linkButton } from './controls.js';
import { formDialog } from './dialog.js';
import { downloadHtmlButton } from './download-html.js';
import { popover } from './popover.js';
import { toast } from './toast.js';

/** @import { RunSummary, Session } from '../types.js' */

/**
 * Sends only the fields that were changed, so that what someone else has saved in the others stays.
 * @param {RunSummary} run
 * @param {() => unknown} onSaved
 */
function editRun(run, onSaved) {
  /** @type {(name: string, text: string) => string | string[]} */
  const parsed = (name, text) => (name === 'tags' ? text.split(',').filter((tag) => tag.trim()) : text);
  /** @param {FormData} values */
  const onSubmit = async (values) => {
    const changed = [...values].filter(([name, value]) => value !== shown.get(name));
    const changes = Object.fromEntries(changed.map(([name, value]) => [name, parsed(name, String(value))]));
    if (changed.length) await send('PATCH', `/runs/${run.id}`, changes);
    onSaved();
  };
  const form = formDialog(
    { title: 'Edit run', submit: 'Save', onSubmit },
    field('Name', { name: 'name', value: run.name, required: true }),
    h(
      'div',
      { class: 'fields' },
      field('Project', { name: 'project', value: run.project }),
      field('Tags, between commas', { name: 'tags', value: run.tags.join(', ') }),
    ),
    h(
      'div',
      { class: 'fields' },
      field('Commit', { name: 'commit_id', value: run.commit_id }),
      field('Branch', { name: 'branch', value: run.branch }),
      field('Date measured', { name: 'date', value: run.date, placeholder: 'YYYY-MM-DD' }),
    ),
    h(
      'label',
      { class: 'field' },
      h('span', null, 'Notes'),
      h('textarea', { class: 'input', name: 'notes', rows: 4 }, run.notes),
    ),
  );
  const shown = new FormData(form);
}

/** @param {(number | string)[]} ids */
export async function restoreRuns(ids) {
  await Promise.all(ids.map((id) => send('POST', `/runs/${id}/restore`)));
  toast(`Restored ${plural(ids.length, 'run')}.`);
  reload();
}

/**
 * Moves runs to the trash and offers to undo that.
 * @param {(number | string)[]} ids
 * @param {string} what how the message names them
 * @param {string} [note] a further sentence for it
 */
export async function deleteRuns(ids, what, note = '') {
  await Promise.all(ids.map((id) => send('DELETE', `/runs/${id}`)));
  toast(`Moved ${what} to the trash.${note}`, { label: 'Undo', run: () => restoreRuns(ids) });
}

const STACK_FORMATS = [['folded', 'folded stacks'], ['pprof', 'for pprof']];

/**
 * @param {RunSummary} run
 * @param {Session} session
 * @param {{onChange: () => unknown, onDelete: () => unknown}} handlers
 */
export function runMenu(run, session, { onChange, onDelete }) {
  const file = /** @type {const} */ ({ kind: 'quiet', icon: 'download', download: true });
  const remove = () => deleteRuns([run.id], `“${run.name}”`).then(onDelete);
  const items = () => [
    session.can_edit &&
      button('Rename, notes and tags…', () => editRun(run, onChange), { kind: 'quiet', icon: 'edit' }),
    session.can_edit && run.loop_count > 0 && button('Add the compiler’s remarks…', () => askForBuildLog(run.id), { kind: 'quiet', icon: 'upload' }),
    downloadHtmlButton(`/runs/${run.id}/html`),
    linkButton('Export run file', apiUrl(`/runs/${run.id}/export`), file),
    ...(run.stacks && run.stacks !== 'edges' ? STACK_FORMATS : []).map(([format, label]) =>
      linkButton(`Export ${label}`, apiUrl(`/runs/${run.id}/export`, { format }), file),
    ),
    linkButton('Download originals', apiUrl(`/runs/${run.id}/originals`), file),
    session.can_edit && button('Delete', remove, { kind: 'quiet danger', icon: 'trash' }),
  ];
  return popover(`Actions for ${run.name}`, items, { icon: 'more', iconOnly: true, kind: 'quiet' });
}
