/* The rows of one query, fetched a page at a time. */

/** @import { List } from '../types.js' */
/** @import { Query } from '../url.js' */

/** @typedef {(query: Query, signal: AbortSignal) => Promise<List<any>>} RowSource answers as a list route does */

const PAGE_ROWS = 100;
const KEPT_PAGES = 60;
const SOUGHT_ROWS = 2000; // at a time
const FARTHEST_SOUGHT = 20000;

export class Pages {
  total = 0;
  /** The latest reply, for what it holds beside the rows. @type {any} */
  reply = null;
  /** @type {Map<number, {done: Promise<void>, rows?: any[]}>} */
  #pages = new Map();

  /**
   * @param {RowSource} source
   * @param {Query} query
   * @param {AbortSignal} signal
   */
  constructor(source, query, signal, size = PAGE_ROWS) {
    this.size = size;
    this.source = source;
    this.query = query;
    this.signal = signal;
  }

  /**
   * The row at `index`, if its page has come.
   * @param {number} index
   */
  row(index) {
    return this.#pages.get(Math.floor(index / this.size))?.rows?.[index % this.size];
  }

  /**
   * The index of a row that has come and passes `test`, or -1.
   * @param {(row: any) => boolean} test
   */
  findIndex(test) {
    for (const [number, page] of this.#pages) {
      const index = page.rows?.findIndex(test) ?? -1;
      if (index >= 0) return number * this.size + index;
    }
    return -1;
  }

  /**
   * As `findIndex`, but goes on through the rows that have not come.
   * @param {(row: any) => boolean} test
   */
  async seek(test) {
    const index = this.findIndex(test);
    if (index >= 0 || this.total <= this.size) return index;
    for (let offset = 0; offset < Math.min(this.total, FARTHEST_SOUGHT); offset += SOUGHT_ROWS) {
      const { rows } = await this.source({ ...this.query, offset, limit: SOUGHT_ROWS }, this.signal);
      if (rows.some(test)) return offset + rows.findIndex(test);
    }
    return -1;
  }

  /**
   * Resolves when the rows from `first` up to `end` have come.
   * @param {number} first
   * @param {number} end
   */
  async load(first, end) {
    const waits = [];
    for (let number = Math.floor(Math.max(0, first) / this.size); number * this.size < end; number++) {
      const page = this.#pages.get(number) ?? { done: this.#fetch(number) };
      // A Map keeps its order, so the page that was used longest ago comes first.
      this.#pages.delete(number);
      this.#pages.set(number, page);
      waits.push(page.done);
    }
    for (const number of [...this.#pages.keys()].slice(0, -KEPT_PAGES)) this.#pages.delete(number);
    await Promise.all(waits);
  }

  /** @param {number} number */
  async #fetch(number) {
    try {
      this.reply = await this.source({ ...this.query, offset: number * this.size, limit: this.size }, this.signal);
    } catch (error) {
      this.#pages.delete(number);
      throw error;
    }
    this.total = this.reply.total;
    const page = this.#pages.get(number);
    if (page) page.rows = this.reply.rows;
  }
}
