// Years of nightly runs in one project.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { BINARY, temporaryFolder } from '../../http/harness.js';
import { profile, program, runFile } from '../generate.js';
import { fetched, median, output, peakMemory, reportUnder, timeRequests } from '../measure.js';
import { idsUpTo } from '../requests.js';
import { withServer } from '../stored.js';

const RUNS = 10_000;
const BATCH = 500;
const HOUR_MS = 3_600_000;

async function storeArchive() {
  const functions = program(200);
  const [data, folder] = [temporaryFolder(), temporaryFolder()];
  for (let first = 0; first < RUNS; first += BATCH) {
    const files = idsUpTo(BATCH).map((index) => {
      const file = path.join(folder, `${index}.json`);
      const date = new Date(Date.UTC(2024, 0) + (first + index) * HOUR_MS).toISOString().replace('.000', '');
      fs.writeFileSync(file, runFile(profile(functions, first + index), { date, commit_id: (first + index).toString(16) }));
      return file;
    });
    await output([BINARY, 'import', '--data', data, '--project', 'nightly', ...files]);
  }
  return data;
}

export default async function archive() {
  const data = await storeArchive();
  const starts = [];
  for (let repeat = 0; repeat < 7; repeat++) {
    const start = performance.now();
    await withServer(data, () => starts.push(performance.now() - start));
  }
  reportUnder('10,000 stored runs: start-up', median(starts), 'ms', 50);

  await withServer(data, async (api, server) => {
    const routes = {
      'run list': (i) => `/runs?offset=${(i - 1) * 450}`,
      'search of the run list': (i) => `/runs?q=run%20${i}`,
      history: (i) => `/history?project=nightly&offset=${i - 1}`,
    };
    for (const [work, route] of Object.entries(routes)) {
      const { first, later, replies } = await timeRequests(idsUpTo(21).map((i) => api + route(i)));
      assert.ok(replies.every(({ json }) => json.rows.length > 0));
      reportUnder(`10,000 stored runs: ${work}`, later, 'ms', 50);
      reportUnder(`10,000 stored runs: ${work}, first request`, first, 'ms', 50);
    }
    for (const id of idsUpTo(RUNS)) await fetched(`${api}/runs/${id}/tree?limit=20`);
    reportUnder('10,000 stored runs: memory after opening each', peakMemory(server.child), 'MB', 200);
  });
}
