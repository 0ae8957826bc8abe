import { RESTARTS, median, timeRequests } from '../measure.js';
import { findProgram, withPeer } from './programs.js';

export const datasette = findProgram('datasette');

const serve = (database) => (port) => [datasette, 'serve', database, '-h', '127.0.0.1', '-p', String(port)];

async function timeRoutes(database, routes) {
  const firsts = [];
  while (firsts.length < RESTARTS - 1) firsts.push((await withPeer(serve(database), (url) => timeRequests([url + routes[0]]))).first);
  const timing = await withPeer(serve(database), (url) => timeRequests(routes.map((route) => url + route)));
  return { ...timing, first: median([...firsts, timing.first]) };
}

/** Each request is {run, sort}. The answers are the sorted column. */
export async function datasetteTop(database, requests) {
  const timing = await timeRoutes(database, requests.map(({ run, sort }) =>
    `/runs/functions.json?run=${run}&_sort_desc=${sort}&_size=200&_nofacet=1&_nosuggest=1&_nocount=1`));
  const answers = timing.replies.map(({ json }, i) => json.rows.map((row) => row[json.columns.indexOf(requests[i].sort)]));
  return { ...timing, answers };
}

const CHANGES = `
  SELECT * FROM (
    SELECT a.name, a.module, a.time_s, b.time_s, coalesce(b.time_s, 0) - a.time_s AS delta
    FROM functions a LEFT JOIN functions b ON b.run = :b AND b.name = a.name AND b.module = a.module WHERE a.run = :a
    UNION ALL
    SELECT name, module, NULL, time_s, time_s FROM functions b WHERE run = :b
    AND NOT EXISTS (SELECT 1 FROM functions a WHERE a.run = :a AND a.name = b.name AND a.module = b.module))
  ORDER BY abs(delta) DESC LIMIT 200`;

/** Each request is a pair of runs. The answers are the sizes of the changes. */
export async function datasetteChanges(database, pairs) {
  const timing = await timeRoutes(database, pairs.map(([a, b]) => `/runs.json?${new URLSearchParams({ sql: CHANGES, a, b })}`));
  return { ...timing, answers: timing.replies.map(({ json }) => json.rows.map((row) => Math.abs(row.at(-1)))) };
}
