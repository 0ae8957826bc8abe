// The CPU time of importing a plain table, from the command's start to its committed end.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { BINARY, temporaryFolder } from '../../http/harness.js';
import { csv, profiles } from '../generate.js';
import { cpuTime, median, output, reportWithin } from '../measure.js';
import { PLAIN_COLUMNS } from '../stored.js';

const REPEATS = 5;

async function timeImports(size) {
  const [run] = profiles(1, Math.round(size / 0.99));
  const file = path.join(temporaryFolder(), 'profile.csv');
  fs.writeFileSync(file, csv(run));
  const [ours, theirs] = [[], []];
  for (let repeat = 0; repeat < REPEATS; repeat++) {
    const data = temporaryFolder();
    const plain = path.join(data, 'plain.db');
    ours.push(await cpuTime([BINARY, 'import', '--data', data, file]));
    theirs.push(await cpuTime(['sqlite3', plain, `CREATE TABLE functions (${PLAIN_COLUMNS})`, `.import --csv --skip 1 ${file} functions`]));
    const count = 'SELECT count(*), round(sum(time_s), 3) FROM functions';
    assert.equal(await output(['sqlite3', path.join(data, 'loopscope.db'), count]), await output(['sqlite3', plain, count]));
    fs.rmSync(data, { recursive: true });
  }
  return { ours: median(ours), theirs: median(theirs) };
}

export default async function importing() {
  const usual = await timeImports(200_000);
  reportWithin('import of 200,000 rows: CPU', usual.ours, 'ms', '`sqlite3 .import`', usual.theirs, 1.5);
  const [small, large] = [await timeImports(99_000), await timeImports(990_000)];
  reportWithin('import of 990,000 rows: CPU', large.ours, 'ms', '99,000 rows', small.ours, 12);
}
