/* Sends a build's log, whose remarks go onto a run's loops. */
import { apiUrl, get, upload } from '../api.js';
import { h } from '../dom.js';
import { plural } from '../format.js';
import { reload } from '../url.js';
import { field } from './controls.js';
import { formDialog } from './dialog.js';
import { facts } from './layout.js';
import { toast } from './toast.js';

/** A log may begin with pages of configuration. */
const PEEKED_BYTES = 4 << 20;

/**
 * Whether what was dropped is a log or several, and no report.
 * @param {import('../chosen-files.js').Choice} choice
 */
export async function isBuildLog({ files }) {
  if (!files.length || files.some(({ path }) => path.includes('/'))) return false;
  const remark = new RegExp((await get('/imports/wanted')).remark);
  for (const { file } of files) {
    const head = await file.slice(0, PEEKED_BYTES).text();
    // A plain tar archive shows its logs too.
    if (head.includes('\0') || !remark.test(head)) return false;
  }
  return true;
}

/**
 * @param {number} run
 * @param {File[]} files
 */
export async function sendBuildLog(run, files) {
  const form = new FormData();
  files.forEach((file, index) => form.append('file', file, files.length > 1 ? `(${index + 1}) ${file.name}` : file.name));
  const { body } = await upload(apiUrl(`/runs/${run}/remarks`), form, () => {}, new AbortController().signal);
  const done = `Attached ${plural(body.remarks, 'remark')} to ${plural(body.loops, 'loop')}: each loop’s page shows its own.`;
  toast([done, ...body.warnings].join(' '), { label: 'Dismiss', run: () => {} });
  reload();
}

/** @param {number} run */
export function askForBuildLog(run) {
  /** @param {FormData} values */
  const onSubmit = (values) => sendBuildLog(run, /** @type {File[]} */ (values.getAll('file')));
  formDialog(
    { title: 'Add the compiler’s remarks', submit: 'Add', onSubmit },
    h('p', null, 'Build the same source with these flags added, and keep the compiler’s output. A new log replaces the last.'),
    facts([
      ['GCC', h('code', null, '-fopt-info-vec-optimized-missed')],
      ['Clang, flang', h('code', null, '-Rpass=loop -Rpass-missed=loop -Rpass-analysis=loop')],
    ]),
    field('Build log', { name: 'file', type: 'file', multiple: true, required: true }),
  );
}
