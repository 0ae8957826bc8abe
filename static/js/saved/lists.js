/* Filters, sorts, opens and pages a saved list, as its route would. The figures are the server's. */
import { searchFor } from './search.js';

/** @import { Asked } from './replies.js' */
/** @typedef {{row: any, below: Branch[], isMatch?: boolean, holdsMatch?: boolean}} Branch */

const PAGE_ROWS = 200;

/** A comparison of shares has no seconds. @type {Record<string, string>} */
const IN_SHARES = { time_s: 'coverage', delta_s: 'delta_coverage' };

/** @type {(list: {unit: string}, row: any, key: string, column: number) => number | null} */
const compared = ({ unit }, row, key, column) => row[(unit === '%' && IN_SHARES[key]) || key][column];

/**
 * A flat list's rows have nothing below them.
 * @param {any[]} rows
 */
function nest(rows) {
  /** @type {Branch[][]} */
  const levels = [[]];
  for (const row of rows) {
    const depth = row.depth ?? 0;
    levels[depth].push({ row, below: (levels[depth + 1] = []) });
  }
  return levels[0];
}

/**
 * Every filter but the search.
 * @param {any} list
 * @param {Asked} asked
 * @returns {(row: any) => boolean}
 */
function filterOf(list, { module, min_coverage: least, level, limited_by: limit, only }) {
  return (row) => {
    const isFlatLoop = row.kind === 'loop' && !('depth' in row);
    const coverage = isFlatLoop ? row.self_coverage : (row.coverage ?? row.self_coverage);
    const levels = row.level === 'Single' ? ['single', 'innermost'] : [row.level?.toLowerCase()];
    const change = only && Math.sign(compared(list, row, 'delta_s', list.focus) ?? 0);
    return (
      (!module || row.module === module) &&
      (!least || coverage >= Number(least)) &&
      (!level || levels.includes(level)) &&
      (!limit || row.limit === limit) &&
      (!only || (only === 'unpaired' ? !row.paired : change === (only === 'slower' ? 1 : -1)))
    );
  };
}

/**
 * A search keeps its matches, what they hold, and the ways to them. A loop has its function's name, which by
 * itself finds only the function.
 * @param {Branch[]} branches
 * @param {(row: any) => boolean} passes
 * @param {((row: any) => boolean) | null} finds
 * @returns {Branch[]}
 */
function sift(branches, passes, finds, isUnderMatch = false) {
  return branches.flatMap(({ row, below: all }) => {
    const isMatch = Boolean(finds?.(isUnderMatch ? { ...row, name: null } : row)) && passes(row);
    const below = sift(all, passes, finds, isUnderMatch || isMatch);
    const holdsMatch = below.some((each) => each.isMatch || each.holdsMatch);
    const stays = below.length > 0 || (passes(row) && (!finds || isMatch || isUnderMatch));
    return stays ? [{ row, below, isMatch, holdsMatch }] : [];
  });
}

/**
 * What a row is sorted by, and then among its equals.
 * @param {any} list
 * @param {string} sort without its minus: "time_s" or, for one run of a comparison, "time_s:12"
 * @returns {(row: any) => (string | number | null | undefined)[]}
 */
function sortValues(list, sort) {
  const { runs, baseline, focus, rows } = list;
  const [key, id] = sort.split(':');
  const at = runs?.findIndex((/** @type {{ids: number[]}} */ run) => run.ids.includes(Number(id)));
  const column = at < 0 || (at === baseline && ['change', 'delta_s', 'ratio'].includes(key)) ? focus : at;
  if (key === 'change' && id) return (row) => [Math.abs(compared(list, row, 'delta_s', column) ?? 0)];
  if (key === 'change') {
    const ranks = new Map(rows.map((/** @type {any} */ row, /** @type {number} */ rank) => [row, -rank]));
    return (row) => [ranks.get(row)];
  }
  if (key === 'categories') return (row) => [Object.keys(row.categories ?? {})[0]];
  const second = { file: 'first_line', name: 'number', module: runs && 'name' }[key];
  return (row) => [Array.isArray(row[key]) ? compared(list, row, key, column) : row[key], row[second]];
}

/**
 * Missing values come last either way.
 * @param {any} list
 * @param {string} sort
 * @returns {(a: Branch, b: Branch) => number}
 */
function orderOf(list, sort) {
  const sign = sort.startsWith('-') ? -1 : 1;
  const valuesOf = sortValues(list, sort.replace(/^-/, ''));
  /** @type {(a: any, b: any) => number} */
  const compare = (a, b) => {
    if (a == null || b == null) return Number(a == null) - Number(b == null);
    const [left, right] = typeof a === 'string' ? [a.toLowerCase(), b.toLowerCase()] : [a, b];
    return sign * (Number(left > right) - Number(left < right));
  };
  return (a, b) => {
    const [left, right] = [valuesOf(a.row), valuesOf(b.row)];
    const tie = list.runs ? compare(a.row.key, b.row.key) * sign : a.row.id - b.row.id;
    return compare(left[0], right[0]) || compare(left[1], right[1]) || tie || 0;
  };
}

/**
 * The branches that are open for the hot path or for the located row. Branches are in their saved order, the hottest first.
 * @param {Branch[]} top
 * @param {boolean} isHot
 * @param {string | undefined} locate
 */
function openedFor(top, isHot, locate) {
  const opened = new Set();
  let hot = isHot ? top.find(({ below }) => below.length) : undefined;
  for (; hot?.below.length && hot.below[0].row.coverage !== 0; [hot] = hot.below) opened.add(hot);
  /** @type {(branch: Branch) => boolean} */
  const leadsThere = (branch) => branch.row.key === locate || (branch.below.some(leadsThere) && Boolean(opened.add(branch)));
  if (locate) top.some(leadsThere);
  return opened;
}

/**
 * @param {any} list a route's reply; a tree has all of its rows open
 * @param {Asked} asked
 * @param {string[]} left the parameters that the reply has not been through
 */
export function listPage(list, asked, left) {
  const { q, sort, open, locate, offset = 0, limit = PAGE_ROWS } = asked;
  const [passes, finds] = [filterOf(list, asked), q ? searchFor(q) : null];
  // A comparison chooses among its functions, and shows all of their loops.
  const top = list.runs ? nest(list.rows).filter(({ row }) => passes(row) && (!finds || finds(row))) : sift(nest(list.rows), passes, finds);
  const words = new Set(open?.split(','));
  const opened = openedFor(top, words.has('hot'), list.runs ? undefined : locate);
  const order = left.includes('sort') ? orderOf(list, sort) : () => 0;
  /** @type {(branches: Branch[]) => any[]} */
  const flatten = (branches) =>
    branches.sort(order).flatMap((branch) => {
      const { row, below, isMatch, holdsMatch } = branch;
      if (!('depth' in row)) return [row];
      const isOnlyHeading = row.kind === 'group' && top.length === 1;
      const isWanted = words.has('all') || words.has(row.key) || opened.has(branch) || holdsMatch || isOnlyHeading;
      const isOpen = below.length > 0 && Boolean(isWanted) && !words.has(`-${row.key}`);
      return [{ ...row, children: below.length, open: isOpen, match: isMatch }, ...(isOpen ? flatten(below) : [])];
    });
  const rows = flatten(top);
  const located = rows.findIndex(({ key }) => key === locate);
  return {
    ...list,
    rows: rows.slice(Number(offset), Number(offset) + Number(limit)),
    total: left.length ? rows.length : list.total,
    located: located < 0 ? null : located,
  };
}
