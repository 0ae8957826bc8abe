// The requests that are timed. No two in a list are the same, so a cache of replies would not help.
import { RESTARTS, median, peakMemory, timeRequests } from './measure.js';
import { withServer } from './stored.js';

export const idsUpTo = (count) => Array.from({ length: count }, (_, index) => index + 1);

export const topRequests = (runs) => idsUpTo(runs).flatMap((run) => ['time_s', 'max_time_s', 'coverage'].map((sort) => ({ run, sort })));

export const pairsOf = (runs) => idsUpTo(runs).flatMap((a) => idsUpTo(runs).filter((b) => b !== a).map((b) => [a, b]));

/** The same runs with another one first, as the baseline, each time. */
export function rotations(runs, count) {
  const ids = idsUpTo(runs);
  return ids.slice(0, count).map((_, shift) => [...ids.slice(shift), ...ids.slice(0, shift)]);
}

async function timeRoutes(data, routes, answerOf) {
  const firsts = [];
  while (firsts.length < RESTARTS - 1) firsts.push((await withServer(data, (api) => timeRequests([api + routes[0]]))).first);
  return withServer(data, async (api, server) => {
    const timing = await timeRequests(routes.map((route) => api + route));
    return { ...timing, first: median([...firsts, timing.first]), memory: peakMemory(server.child), answers: timing.replies.map(({ json }, i) => json.rows.map((row) => answerOf(row, i))) };
  });
}

export function ourTop(data, requests) {
  return timeRoutes(data, requests.map(({ run, sort }) => `/runs/${run}/functions?sort=-${sort}`), (row, i) => row[requests[i].sort]);
}

export function ourChanges(data, selections) {
  return timeRoutes(data, selections.map((runs) => `/compare?runs=${runs}`), (row) => Math.max(...row.delta_s.map(Math.abs)));
}

/** One comparison in many orders, as pprof is asked about the one pair that it has loaded. */
export function ourReorderings(data, runs) {
  const sorts = ['name', ...['change', 'ratio', 'delta_s', ...runs.map((run) => `time_s:${run}`)].flatMap((key) => [key, `-${key}`])];
  return timeRoutes(data, sorts.map((sort) => `/compare?runs=${runs}&sort=${sort}`), (row) => row.key);
}
