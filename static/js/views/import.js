/* The import form. */
import { get, isAbort } from '../api.js';
import { button, field } from '../components/controls.js';
import { icon } from '../components/icons.js';
import { card, facts, spacer, strong, toolbar } from '../components/layout.js';
import { emptyState, errorText } from '../components/states.js';
import { toast } from '../components/toast.js';
import { fill, h } from '../dom.js';
import { bytes, count, plural } from '../format.js';
import { text } from '../url.js';
import { acceptDrops, fromPicker, handOver } from '../chosen-files.js';
import { importFailure, importResult } from './import/result.js';
import { transfer } from './import/transfer.js';

/** @import { Choice } from '../chosen-files.js' */
/** @typedef {import('../view.js').Page<typeof params>} Page */

export const styles = ['css/import.css'];
export const params = { project: text() };

const NAMED_FILES = 3;

/** @param {Choice} choice */
const sizeOf = ({ files }) => files.reduce((sum, { file }) => sum + file.size, 0);

/** @param {Choice} choice */
function describe(choice) {
  const { files, skipped } = choice;
  if (!files.length)
    return [
      strong('That folder holds no report'),
      h('p', null, 'Choose the folder that ONE View wrote, or one above it.'),
    ];
  const names = [...new Set(files.map(({ path }) => path.replace(/\/.*/s, '/')))];
  const more = names.length > NAMED_FILES ? ` and ${count(names.length - NAMED_FILES)} more` : '';
  return [
    strong(names.slice(0, NAMED_FILES).join(', ') + more),
    h(
      'p',
      null,
      `${plural(files.length, 'file')}, ${bytes(sizeOf(choice))}.`,
      skipped > 0 && ` ${plural(skipped, 'other')} will not be sent, as loopscope does not read them.`,
    ),
  ];
}

/** Where files are dropped or chosen. They wait there until the form is sent. */
class DropZone {
  /** @type {Choice | null} */
  choice = null;
  #words = h('div', { role: 'status' });
  #clear = button('Clear', () => this.show(null), { kind: 'quiet' });
  #onChosen;

  /** @param {() => void} onChosen */
  constructor(onChosen) {
    this.#onChosen = onChosen;
    const pickers = toolbar(this.#picker('Choose files', false), this.#picker('Choose a folder', true), this.#clear);
    this.element = h('div', { class: 'drop-zone' }, icon('upload'), this.#words, pickers);
    this.show(null);
  }

  /**
   * @param {string} label
   * @param {boolean} folder
   */
  #picker(label, folder) {
    const input = h('input', { type: 'file', multiple: true, webkitdirectory: folder, hidden: true });
    input.addEventListener('change', () => this.take(fromPicker(input.files ?? [])).finally(() => (input.value = '')));
    return [button(label, () => input.click(), { icon: folder ? 'folder' : undefined }), input];
  }

  /** @param {Promise<Choice>} choosing */
  async take(choosing) {
    fill(this.#words, strong('Looking through the files…'));
    try {
      this.choice = await choosing;
    } finally {
      this.show(this.choice);
    }
    this.#onChosen();
  }

  /** @param {Choice | null} choice */
  show(choice) {
    this.choice = choice;
    this.#clear.hidden = !choice;
    this.element.classList.toggle('chosen', Boolean(choice?.files.length));
    const invitation = [strong('Drop a report here'), h('p', null, 'A folder, an archive, a page or a table')];
    fill(this.#words, choice ? describe(choice) : invitation);
  }
}

/**
 * @param {HTMLFormElement} form
 * @param {Choice | null} choice
 * @param {string} pasted
 * @param {number} limit
 */
function formData(form, choice, pasted, limit) {
  if (!choice?.files.length && !pasted.trim()) throw new Error('Drop or choose a report, or paste its text, first');
  if (choice && sizeOf(choice) > limit)
    throw new Error(
      `These files are past the upload limit of ${bytes(limit)}. Run “loopscope import” on the server's machine instead`,
    );
  const data = new FormData(form);
  for (const { path, file } of choice?.files ?? []) data.append('file', file, path);
  if (pasted.trim()) data.append('file', new Blob([pasted]), 'Pasted text');
  return data;
}

/**
 * @param {string} project
 * @param {{name: string}[]} projects
 */
function labelFields(project, projects) {
  return h(
    'div',
    { class: 'fields' },
    field('Project', { name: 'project', value: project, list: 'projects', placeholder: 'Optional' }),
    field('Run name', { name: 'name', placeholder: 'From the report' }),
    field('Commit', { name: 'commit', placeholder: 'Optional' }),
    field('Branch', { name: 'branch', placeholder: 'Optional' }),
    field('Date measured', { name: 'date', placeholder: 'From the report' }),
    h(
      'datalist',
      { id: 'projects' },
      projects.map(({ name }) => h('option', { value: name })),
    ),
  );
}

const whatIsRead = () =>
  card(
    { title: 'What loopscope reads' },
    facts([
      [
        'ONE View experiment',
        'The whole folder, or a tar or zip of it. This gives the most: threads, source and advice.',
      ],
      ['ONE View pages', 'The HTML folder, one page of it, or the text of a Functions, Loops or compare page.'],
      [
        'perf',
        [
          'A recording made with ',
          h('code', null, 'loopscope record'),
          ', or the output of ',
          h('code', null, 'perf script'),
          '.',
        ],
      ],
      ['Any table', 'CSV, tabs or Markdown, with a name column and a time or coverage column.'],
      ['Run file', 'A run exported from loopscope.'],
    ]),
  );

/** @param {Page} page */
export async function render(page) {
  if (!page.session.can_edit) {
    const state = emptyState(
      'This link can only view',
      'Importing needs the edit link, which the server prints when it starts.',
    );
    return { element: h('div', { class: 'page fill' }, state) };
  }
  const projects = await get('/projects', {}, page.signal);
  const submit = h('button', { class: 'button primary' }, 'Import');
  const outcome = h('div', { class: 'outcome', 'aria-live': 'polite' });
  const zone = new DropZone(() => submit.focus());
  const paste = h('textarea', { class: 'input mono', rows: 3, wrap: 'off', spellcheck: 'false' });
  const form = h(
    'form',
    { class: 'card' },
    zone.element,
    h('label', { class: 'field' }, h('span', null, 'Or paste the text of a page or a table'), paste),
    labelFields(page.state.project, projects.rows),
    toolbar(spacer(), submit),
  );

  form.addEventListener('submit', async (event) => {
    event.preventDefault();
    submit.disabled = true;
    try {
      const sending = transfer(formData(form, zone.choice, paste.value, page.session.limits.upload_bytes));
      fill(outcome, sending.element);
      const { body } = await sending.reply;
      fill(outcome, await importResult(body, page.session));
      /** @type {HTMLElement | null} */ (outcome.querySelector('a.primary'))?.focus();
      zone.show(null);
      paste.value = '';
      if (page.signal.aborted) toast(`Imported ${plural(body.runs.length, 'run')}.`);
    } catch (error) {
      fill(outcome, !isAbort(error) && importFailure(error));
      if (page.signal.aborted) toast(`The import failed: ${errorText(error)}`);
    }
    submit.disabled = false;
    outcome.scrollIntoView({ block: 'nearest' });
  });

  acceptDrops(page.signal, (choosing) => zone.take(choosing));
  const dropped = handOver(null);
  if (dropped) zone.take(dropped);
  return { element: h('div', { class: 'page narrow' }, h('h1', null, 'Import a report'), form, outcome, whatIsRead()) };
}
