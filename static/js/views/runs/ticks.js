/* The ticked runs, in the order of ticking, and what can be done with them. */
import { get } from '../../api.js';
import { compareHref } from '../../components/compare-link.js';
import { button, linkButton } from '../../components/controls.js';
import { deleteRuns, restoreRuns } from '../../components/run-actions.js';
import { toast } from '../../components/toast.js';
import { fill, h } from '../../dom.js';
import { count, plural } from '../../format.js';
import { href } from '../../url.js';
import { listedRuns } from './trash.js';

/** @import { RunSummary } from '../../types.js' */
/** @import { Page } from '../runs.js' */

export class Ticks {
  bar = h('span', { class: 'toolbar' });
  /** The runs that have been drawn, by id. @type {Map<string, RunSummary>} */
  #seen = new Map();
  #page;

  /**
   * @param {Page} page
   * @param {RunSummary[]} inTrash a run loses its tick when it goes there, or comes back
   */
  constructor(page, inTrash) {
    this.#page = page;
    const { ticked, trash } = page.state;
    const trashed = new Set(inTrash.map((run) => String(run.id)));
    const left = ticked.filter((id) => trashed.has(id) === trash);
    if (left.length < ticked.length) page.set({ ticked: left }, { replace: true });
    this.show();
  }

  /** @param {RunSummary} run */
  toggle(run) {
    const ticked = new Set(this.#page.state.ticked);
    if (!ticked.delete(String(run.id))) ticked.add(String(run.id));
    this.#page.set({ ticked: [...ticked] }, { replace: true });
  }

  /** @param {RunSummary} run */
  box(run) {
    const id = String(run.id);
    this.#seen.set(id, run);
    const checked = this.#page.state.ticked.includes(id);
    return h('input', {
      type: 'checkbox',
      class: 'tick',
      value: id,
      checked,
      'aria-label': `Tick ${run.name}`,
      onchange: () => this.toggle(run),
    });
  }

  /** Brings the boxes and the bar in step with the URL. */
  show() {
    const { ticked, trash } = this.#page.state;
    for (const box of document.querySelectorAll('input'))
      if (box.matches('.tick')) box.checked = ticked.includes(box.value);
    if (!ticked.length)
      return fill(
        this.bar,
        button('Tick all', () => this.#tickAll()),
        !trash && h('span', { class: 'faint' }, 'Tick runs to compare them. The first is the baseline.'),
      );
    return fill(
      this.bar,
      !trash && this.#comparisons(ticked),
      this.#page.session.can_edit && this.#edit(ticked, trash),
      button(`Untick ${count(ticked.length)}`, () => this.#untick(), { kind: 'quiet' }),
    );
  }

  /** Ticks the runs that the list holds, oldest first, up to as many as can be compared. */
  async #tickAll() {
    const { state, session, signal } = this.#page;
    const { project, tag, trash, q } = state;
    /** @type {{rows: RunSummary[]}} */
    const { rows } = await get(
      '/runs',
      { project, tag, trash, q, sort: '-id', limit: session.limits.runs_per_comparison },
      signal,
    );
    for (const run of rows) this.#seen.set(String(run.id), run);
    this.#page.set({ ticked: rows.reverse().map((run) => String(run.id)) }, { replace: true });
  }

  #untick() {
    this.#page.set({ ticked: [] }, { replace: true });
  }

  /** @param {string[]} ids */
  #comparisons(ids) {
    if (ids.length < 2) return h('span', { class: 'muted' }, 'Tick another run to compare with.');
    const runs = ids.map((id) => this.#seen.get(id) ?? { id: Number(id) });
    return [
      linkButton(`Compare ${plural(ids.length, 'run')}`, compareHref(runs), { kind: 'primary', icon: 'compare' }),
      linkButton('Scaling', href('scaling', { runs: ids }), { title: 'Speedup and efficiency by threads or ranks' }),
      linkButton('Modules', href('modules', { runs: ids }), { title: 'Time by module, side by side' }),
    ];
  }

  /** Ticks made in another project, or before a search, are out of sight, and those runs are left alone. */
  async #deleteListed() {
    const listed = new Set((await listedRuns(this.#page)).map((run) => String(run.id)));
    const { ticked } = this.#page.state;
    const ids = ticked.filter((id) => listed.has(id));
    if (!ids.length) return toast('None of the ticked runs is in this list, so none was deleted.');
    const others = ticked.length - ids.length;
    await deleteRuns(ids, plural(ids.length, 'run'), others ? ` Kept ${count(others)} ticked outside this list.` : '');
    return this.#page.reload();
  }

  /**
   * @param {string[]} ids
   * @param {boolean} inTrash
   */
  #edit(ids, inTrash) {
    return inTrash
      ? button('Restore', () => restoreRuns(ids), { icon: 'restore' })
      : button('Delete', () => this.#deleteListed(), {
          kind: 'danger',
          icon: 'trash',
          title: 'Move the ticked runs of this list to the trash',
        });
  }
}
