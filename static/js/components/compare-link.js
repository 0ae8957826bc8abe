/* The way from several runs to their comparison. */
import { get } from '../api.js';
import { count } from '../format.js';
import { href, navigate } from '../url.js';
import { toast } from './toast.js';

/** @import { RunSummary, Session } from '../types.js' */

/**
 * What the runs of one column share: the server says which are repeats.
 * @param {Pick<RunSummary, 'id'> & Partial<RunSummary>} run
 */
export const columnKey = ({ id, repeat_group: group }) => (group ? `repeats ${group}` : `run ${id}`);

/**
 * A column for each run. Repeats share a column, unless that leaves nothing to compare them with.
 * @param {(Pick<RunSummary, 'id'> & Partial<RunSummary>)[]} runs
 */
export function compareHref(runs) {
  /** @type {Map<string, number[]>} */
  const columns = new Map();
  for (const run of runs) {
    const column = columnKey(run);
    columns.set(column, [...(columns.get(column) ?? []), run.id]);
  }
  const separator = columns.size > 1 ? ':' : ',';
  return href('compare', { runs: [...columns.values()].map((ids) => ids.join(separator)) });
}

/**
 * Opens the comparison of the runs that pass `filter`: the latest of them, if there are too many.
 * @param {import('../url.js').Query} filter
 * @param {Session} session
 */
export async function compareAll(filter, session) {
  const { total, rows } = await get('/runs', { ...filter, sort: '-id', limit: session.limits.runs_per_comparison });
  if (total > rows.length) toast(`Comparing the latest ${count(rows.length)} of ${count(total)} runs.`);
  navigate(compareHref(rows.reverse()));
}
