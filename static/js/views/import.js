/* The import form. */
import { get, isAbort } from '../api.js';
import { button, field } from '../components/controls.js';
import { icon } from '../components/icons.js';
import { card, facts, spacer, strong, toolbar } from '../components/layout.js';
import { emptyState } from '../components/states.js';
import { toast } from '../components/toast.js';
import { fill, h } from '../dom.js';
import { bytes, count, plural } from '../format.js';
import { href, navigate, text } from '../url.js';
import { keep, kept } from '../visit.js';
import { acceptDrops, fromPicker, handOver, together } from '../chosen-files.js';
import { failureOf, headline, showOutcome } from './import/result.js';
import { transfer } from './import/transfer.js';

/** @import { Choice } from '../chosen-files.js' */
/** @import { Outcome } from './import/result.js' */
/** @typedef {import('../view.js').Page<typeof params>} Page */

export const styles = ['css/import.css'];
export const params = { project: text() };

const NAMED_FILES = 3;
/** The labels that would be wrong on the next report. Project and branch usually stay right. */
const OF_ONE_REPORT = ['name', 'commit', 'date', 'measure'];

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
      const added = await choosing;
      this.choice = together(this.choice, added);
    } finally {
      this.show(this.choice);
    }
    this.#onChosen();
  }

  /**
   * Keeps what was dropped while the rest was on its way.
   * @param {Choice | null} sent
   */
  forget(sent) {
    const gone = new Set(sent?.files);
    const files = this.choice?.files.filter((chosen) => !gone.has(chosen)) ?? [];
    this.show(files.length ? { files, skipped: 0 } : null);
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
    field('Measure', { name: 'measure', placeholder: 'The file’s default', title: 'For a file with several, such as D1mr in callgrind’s' }),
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
          ' or ',
          h('code', null, 'perf report'),
          '.',
        ],
      ],
      ['Other profilers', 'Score-P and Scalasca (.cubex), pprof, callgrind, cachegrind, speedscope and folded stacks.'],
      ['Any table', 'CSV, tabs, aligned columns or Markdown, with a name column and a time or coverage column.'],
      ['Run file', 'A run exported from loopscope.'],
    ]),
  );

/**
 * The import that is under way, or that ended while another page was open. It waits here until it has been shown.
 * @type {{element: HTMLElement, outcome: Promise<Outcome | null>} | null}
 */
let unseen = null;

/** How many import forms are open to show it: one, or none. */
let watchers = 0;

/** @param {FormData} data */
function send(data) {
  const { element, reply } = transfer(data);
  const outcome = reply.then(
    ({ body }) => /** @type {Outcome} */ ({ reply: body }),
    (error) => (isAbort(error) ? null : failureOf(error)),
  );
  outcome.then((ended) => {
    if (ended && !watchers) toast(headline(ended), { label: 'Details', run: () => navigate(href('import')) });
  });
  return { element, outcome };
}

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

  /** @param {NonNullable<typeof unseen>} sending */
  const follow = async (sending) => {
    unseen = sending;
    const sent = zone.choice;
    form.inert = true;
    fill(outcome, sending.element);
    const ended = await sending.outcome;
    const shown = ended && (await showOutcome(ended, page.session));
    if (page.signal.aborted) return;
    unseen = null;
    form.inert = false;
    keep('import', ended);
    fill(outcome, shown);
    if (ended?.reply) {
      zone.forget(sent);
      paste.value = '';
      for (const name of OF_ONE_REPORT) /** @type {HTMLInputElement} */ (form.elements.namedItem(name)).value = '';
    }
    /** @type {HTMLElement} */ (outcome.querySelector('a.primary') ?? submit).focus();
    outcome.scrollIntoView({ block: 'nearest' });
  };

  form.addEventListener('submit', async (event) => {
    event.preventDefault();
    try {
      follow(send(formData(form, zone.choice, paste.value, page.session.limits.upload_bytes)));
    } catch (error) {
      fill(outcome, await showOutcome(failureOf(error), page.session));
    }
  });

  if (!page.signal.aborted) watchers++;
  page.signal.addEventListener('abort', () => watchers--);
  if (unseen) follow(unseen);
  else if (kept('import')) fill(outcome, await showOutcome(kept('import'), page.session));

  acceptDrops(page.signal, (choosing) => zone.take(choosing));
  const dropped = handOver(null);
  if (dropped) zone.take(dropped);
  return { element: h('div', { class: 'page narrow' }, h('h1', null, 'Import a report'), form, outcome, whatIsRead()) };
}
