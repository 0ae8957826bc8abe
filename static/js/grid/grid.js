/* The one virtual grid: any list route, paged, sorted and searched by the server. */
import { get, isAbort } from '../api.js';
import { copyText } from '../components/clipboard.js';
import { button, linkButton } from '../components/controls.js';
import { emptyState, errorState } from '../components/states.js';
import { fill, h } from '../dom.js';
import { plural } from '../format.js';
import { list, live, number, text } from '../url.js';
import { keepScroll, kept } from '../visit.js';
import { layOut, shownColumns } from './columns.js';
import { headerRows } from './header.js';
import { listen } from './input.js';
import { Pages } from './pages.js';
import { allowResizing } from './resize.js';
import { drawRow, markSelected } from './row.js';
import { rowsAbove, withOpen } from './tree.js';
import { Viewport } from './viewport.js';

/** @import { Child } from '../dom.js' */
/** @import { Query } from '../url.js' */
/** @import { Page } from '../view.js' */
/** @import { Column } from './columns.js' */
/** @import { ScrollPosition } from './viewport.js' */

/** A view with a grid spreads these into its own parameters. */
export const GRID_PARAMS = {
  sort: live(text()),
  columns: live(list()),
  selected: live(text()),
  name_width: live(number()),
};

/**
 * @template [R=any]
 * @typedef {object} GridSpec
 * @property {string} label for screen readers
 * @property {string} path a list route
 * @property {import('./pages.js').RowSource} [source] where rows do not come straight from `path`
 * @property {() => Query} query the route's parameters, but for paging; the URL's `sort` wins over its own
 * @property {Column<R>[]} columns the first is the name, which stays in sight
 * @property {string} [noun] what the footer counts: "loop"
 * @property {string} [defaultSort] the order that the route has without `sort`
 * @property {number} [pageRows] how many to ask for at a time, where rows are heavy
 * @property {boolean} [locates] the route takes `locate`, so a selected row need not be looked for
 * @property {(row: R) => string} [rowKey] if not `row.key`
 * @property {(row: R) => string | null} [rowHref] where Enter and a double click lead
 * @property {(row: R) => string} [rowClass]
 * @property {(row: R) => void} [onToggle] makes it a tree, of rows with `depth`, `children` and `open`: see tree.js
 * @property {(row: R) => void} [onTick] what Space does
 * @property {(row: R) => Child} [describe] the footer's words for the selected row; by default its whole name
 * @property {(row: R) => Child} [actions] more buttons in the footer, for the selected row
 * @property {(reply: any) => void} [onReply] sees the reply after each change of query
 * @property {() => Child} [empty]
 */

const SAVE_PAUSE_MS = 100; // browsers refuse a history entry for every repeat of a held key
const READ_AHEAD_PAGES = 0.4;

/** @template R */
export class Grid {
  /** The index of the selected row, or -1. */
  cursor = -1;
  #selected = '';
  #queryText = '';
  /** The keys of the rows that the route opened to show the selected one. @type {string[]} */
  #revealed = [];
  #saveTimer = 0;
  #revealWhenShown = false;
  #width = 0;
  #loading = new AbortController();
  #message = h('div', { class: 'grid-message' });
  #footer = h('div', { class: 'grid-footer' });

  /**
   * Use `createGrid`.
   * @param {Page<any>} page
   * @param {GridSpec<R>} spec
   */
  constructor(page, spec) {
    this.page = page;
    this.spec = spec;
    this.source = spec.source ?? ((query, signal) => get(spec.path, query, signal));
    this.pages = new Pages(this.source, {}, page.signal);
    /** @type {Viewport} */
    this.viewport = new Viewport((index, slots) => drawRow(spec, this.pages.row(index), index, slots));
    const scroller = this.viewport.element;
    Object.assign(scroller, { role: spec.onToggle ? 'treegrid' : 'grid', ariaLabel: spec.label });
    scroller.dataset.focus = spec.label;
    scroller.addEventListener('scroll', () => this.#draw());
    this.element = h('div', { class: 'grid' }, scroller, this.#message, this.#footer);
    const resizes = new ResizeObserver(() => (scroller.clientWidth === this.#width ? this.#draw() : this.redraw()));
    resizes.observe(scroller);
    page.signal.addEventListener('abort', () => {
      resizes.disconnect();
      this.#loading.abort();
      clearTimeout(this.#saveTimer);
    });
    keepScroll(spec.label, scroller, page.signal);
    listen(this);
    allowResizing(this);
  }

  get shownColumns() {
    return shownColumns(this.spec.columns, this.page.state.columns);
  }

  /** @returns {R | undefined} */
  get selectedRow() {
    return this.pages.row(this.cursor);
  }

  get #query() {
    const query = this.spec.query();
    return { ...query, sort: this.page.state.sort || query.sort };
  }

  /** @param {any} row */
  #keyOf(row) {
    return this.spec.rowKey?.(row) ?? row.key;
  }

  /**
   * The index of the selected row, or -1.
   * @param {Pages} pages
   * @param {string} key
   */
  async #locate(pages, key) {
    if (this.spec.locates) return pages.reply.located ?? -1;
    return key ? pages.seek((row) => this.#keyOf(row) === key) : -1;
  }

  /**
   * Follows the URL: pass it the view's `update`.
   * @param {Set<string>} changed
   */
  async update(changed) {
    const { selected } = this.page.state;
    const jumped = changed.has('selected') && selected !== this.#selected;
    const sameQuery = JSON.stringify(this.#query) === this.#queryText;
    if (sameQuery && !jumped) return changed.has('columns') || changed.has('name_width') ? this.redraw() : undefined;
    const stays = [...changed].every((name) => name === 'open' || name === 'selected');
    try {
      await this.load({ reveal: jumped, fromTop: !stays, start: kept(this.spec.label) });
    } catch (error) {
      if (isAbort(error)) return;
      this.viewport.element.ariaBusy = 'false';
      fill(this.#message, errorState(error));
    }
  }

  /**
   * Fetches the rows again. The old ones stay until the new ones have come.
   * @param {{reveal?: boolean, fromTop?: boolean, start?: ScrollPosition}} [options] `start` wins over the others
   */
  async load({ reveal = false, fromTop = false, start } = {}) {
    this.page.signal.throwIfAborted();
    this.#loading.abort();
    this.#loading = new AbortController();
    const { selected } = this.page.state;
    const query = this.#query;
    this.#queryText = JSON.stringify(query);
    this.#selected = selected;
    this.viewport.element.ariaBusy = 'true';
    const pages = new Pages(
      this.source,
      { ...query, locate: this.spec.locates && selected },
      this.#loading.signal,
      this.spec.pageRows,
    );
    const [first, end] = fromTop && !start ? [0, 1] : this.viewport.rangeAt(start?.top);
    await pages.load(first, end);
    const located = await this.#locate(pages, selected);
    if (located >= 0) await pages.load(located, located + 1);
    const revealed = [];
    for await (const index of rowsAbove(pages, located)) revealed.unshift(this.#keyOf(pages.row(index)));
    pages.signal.throwIfAborted();

    this.pages = pages;
    this.cursor = located;
    this.#revealed = this.spec.onToggle ? revealed : [];
    this.#revealWhenShown = reveal && !start;
    this.viewport.start = start;
    this.viewport.element.ariaBusy = 'false';
    if (fromTop) this.viewport.element.scrollTop = 0;
    const empty = this.spec.empty ?? (() => emptyState('Nothing matches', 'Shorten the search, or clear the filters.'));
    fill(this.#message, !pages.total && empty());
    this.spec.onReply?.(pages.reply);
    this.redraw();
  }

  /**
   * Draws the header and the rows anew, after a change to `spec.columns` or to what cells show.
   * @param {number} nameWidth
   */
  redraw(nameWidth = this.page.state.name_width) {
    const { element: scroller, head } = this.viewport;
    if (!scroller.isConnected) return;
    this.#width = scroller.clientWidth;
    const slots = layOut(this.shownColumns, this.#width, nameWidth);
    const focused = scroller.contains(document.activeElement);
    const heading = [...head.querySelectorAll('button')].findIndex((each) => each === document.activeElement);
    const sort = this.page.state.sort || (this.spec.defaultSort ?? '');
    const onSort = (/** @type {string} */ key) => this.page.set({ sort: key === this.spec.defaultSort ? '' : key });
    fill(head, headerRows(slots, sort, onSort));
    Object.assign(scroller, { ariaRowCount: this.pages.total + 1, ariaColCount: slots.length });
    this.viewport.reset(slots, this.pages.total);
    if (this.#revealWhenShown && this.cursor >= 0) this.viewport.reveal(this.cursor, true);
    this.#revealWhenShown = false;
    this.#draw();
    this.#drawFooter();
    if (focused) (head.querySelectorAll('button')[heading] ?? scroller).focus({ preventScroll: true });
    this.element.dispatchEvent(new Event('redrawn'));
  }

  async #draw() {
    const { pages, viewport } = this;
    this.#paint();
    const [first, end] = viewport.rangeAt();
    await pages.load(first, Math.min(pages.total, end));
    if (pages !== this.pages) return;
    if ([...viewport.rows.values()].some((row) => row.ariaBusy)) this.#paint();
    await pages.load(first, Math.min(pages.total, end + pages.size * READ_AHEAD_PAGES));
  }

  #paint() {
    const { element, rows } = this.viewport;
    this.viewport.draw();
    for (const [index, row] of rows) {
      markSelected(row, index === this.cursor);
      if (index === this.cursor) row.id = `row-${this.#selected}`;
    }
    element.setAttribute('aria-activedescendant', rows.get(this.cursor)?.id ?? '');
  }

  #drawFooter() {
    /** @type {any} */
    const row = this.selectedRow;
    const { describe, rowHref, noun = 'row' } = this.spec;
    const address = row && rowHref?.(row);
    const hint = `Select a row with a click or the arrow keys.${rowHref || this.spec.onToggle ? ' Enter opens it.' : ''}`;
    const about = row ? (describe?.(row) ?? row.name) : hint;
    fill(
      this.#footer,
      h('span', { class: row ? 'clip' : 'clip faint', title: row?.name }, this.pages.total > 0 && about),
      row?.name && button('Copy name', () => copyText(row.name, 'Name copied.'), { kind: 'quiet', icon: 'copy' }),
      row && this.spec.actions?.(row),
      address && linkButton('Open', address, { kind: 'quiet', icon: 'right' }),
      h('span', { class: 'grid-count', role: 'status' }, plural(this.pages.total, noun)),
    );
  }

  /**
   * Selects a row that has come. The URL follows after a pause, or at `saveSelection`.
   * @param {number} index
   */
  select(index) {
    this.cursor = index;
    this.#selected = this.#keyOf(this.pages.row(index));
    this.#paint();
    this.#drawFooter();
    clearTimeout(this.#saveTimer);
    this.#saveTimer = setTimeout(() => this.saveSelection(), SAVE_PAUSE_MS);
  }

  saveSelection() {
    if (!this.#saveTimer || this.page.signal.aborted) return;
    clearTimeout(this.#saveTimer);
    this.#saveTimer = 0;
    // What was open for the sake of the old selection stays open. The rows are the same, and need no fetching.
    const opened = this.#revealed.length > 0 && { open: withOpen(this.page, this.#revealed.splice(0)) };
    this.#queryText = JSON.stringify({ ...JSON.parse(this.#queryText), ...opened });
    this.page.set({ selected: this.#selected, ...opened }, { replace: true });
  }

  /**
   * Selects the row nearest to `wanted`, and scrolls to it.
   * @param {number} wanted
   */
  async moveTo(wanted) {
    const { pages } = this;
    if (!pages.total) return;
    const index = (this.cursor = Math.max(0, Math.min(pages.total - 1, wanted)));
    this.viewport.reveal(index);
    if (!pages.row(index)) await pages.load(index, index + 1);
    if (pages === this.pages && index === this.cursor) this.select(index);
  }
}

/**
 * Resolves when the first rows have come. Put `grid.element` last in a `.page.fill`.
 * @template R
 * @param {Page<any>} page whose parameters include GRID_PARAMS
 * @param {Omit<GridSpec<R>, 'columns'> & {columns: Column<R>[] | Promise<Column<R>[]>}} spec the rows are fetched
 *   while the columns are awaited
 */
export async function createGrid(page, spec) {
  const grid = new Grid(page, { ...spec, columns: [] });
  const loading = grid.load({ reveal: true, fromTop: true, start: kept(spec.label) });
  [grid.spec.columns] = await Promise.all([spec.columns, loading]);
  return grid;
}
