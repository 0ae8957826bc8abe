// Generated runs in a loopscope data folder, and in a plain SQLite table for the peers.
import fs from 'node:fs';
import path from 'node:path';
import { BINARY, startServer, temporaryFolder } from '../http/harness.js';
import { csv, runFile } from './generate.js';
import { output } from './measure.js';

/** Gives the data folder. The runs get the ids 1, 2, ... in order. */
export async function storeRuns(runs, options) {
  const [data, files] = [temporaryFolder(), temporaryFolder()];
  for (const run of runs) {
    const file = path.join(files, 'run.json');
    fs.writeFileSync(file, runFile(run, options));
    await output([BINARY, 'import', '--data', data, file]);
  }
  return data;
}

/** Calls `work` with the API's address and a server that has just started. */
export async function withServer(data, work) {
  const server = await startServer(null, { data });
  try {
    return await work(`${server.url}api/v1`, server);
  } finally {
    await server.stop();
  }
}

export const PLAIN_COLUMNS = 'name TEXT, module TEXT, coverage REAL, time_s REAL, max_time_s REAL, threads INTEGER';

/** Gives {database, files}: the table `functions`, indexed for paging and joining, and a CSV file per run. */
export async function storeForPeers(runs) {
  const folder = temporaryFolder();
  const database = path.join(folder, 'runs.db');
  const files = runs.map((run, index) => path.join(folder, `${index + 1}.csv`));
  runs.forEach((run, index) => fs.writeFileSync(files[index], csv(run, 'source')));
  await output(['sqlite3', '-bail', database], [
    `CREATE TABLE functions (run INTEGER, ${PLAIN_COLUMNS}); CREATE TEMP TABLE one (${PLAIN_COLUMNS}); BEGIN;`,
    ...files.flatMap((file, index) => [
      `.import --csv --skip 1 --schema temp ${file} one`,
      `INSERT INTO functions SELECT ${index + 1}, * FROM one; DELETE FROM one;`,
    ]),
    'CREATE INDEX by_name ON functions (run, name, module); COMMIT; ANALYZE;',
  ].join('\n'));
  return { database, files };
}
