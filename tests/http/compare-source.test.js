import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { loopscope, startServer, temporaryFolder } from './harness.js';
import { runWithStacks } from './stacks-run.js';

const CALLED = runWithStacks([['main:5 step:21', 1], ['main:5 step:22 flux:31', 4], ['main:6 save:51', 1]], { name: 'called' });
const INLINED = runWithStacks([['main:5 step:21', 1], ['main:5 step:22 +flux:31', 7], ['main:6 save:51', 1]], { name: 'inlined' });
const times = ({ rows }) => Object.fromEntries(rows.map((row) => [row.name, row.time_s.map((time) => time && Math.round(time))]));

test('source functions pair whatever was inlined, by own or total time, and symbols on request', async (t) => {
  const server = await startServer(t);
  const url = `/compare?runs=${await server.add('a.json', CALLED)},${await server.add('b.json', INLINED)}`;
  const own = await server.get(url);
  assert.deepEqual(times(own), { main: [0, 0], step: [1, 1], flux: [4, 7], save: [1, 1] });
  assert.deepEqual([own.functions, own.time, own.runs[1].paired_percent], ['source', 'own', 100]);
  const opened = await server.get(url.replace('?', `/rows/${own.rows[0].key}?`));
  const member = opened.members[1][0];
  assert.equal((await server.get(`/runs/${member.run}/rows/${member.key}`)).row.name, 'flux');

  const total = await server.get(`${url}&time=total&open=all`);
  assert.deepEqual(times(total), { main: [6, 9], step: [5, 8], flux: [4, 7], save: [1, 1] });
  assert.deepEqual([total.adds_up, total.waterfall, total.stack, total.runs[0].remainder_s], [false, null, [], null]);
  assert.match(total.sentence, /Counting callees, it loses time in flux \(\+3 s\)\.$/);
  assert.deepEqual(times(await server.get(`${url}&functions=symbol`)), { step: [1, 8], flux: [4, null], save: [1, 1] });
});

test('the command compares files by source, and says what a run lacks for total times', async () => {
  const cwd = temporaryFolder();
  const files = { 'a.json': CALLED, 'b.json': INLINED, 'flat.csv': 'Name,Time (s)\nflux,3\n' };
  for (const [name, text] of Object.entries(files)) writeFileSync(path.join(cwd, name), text);
  const { stdout } = await loopscope(['compare', '--time', 'total', '--format', 'json', 'a.json', 'b.json'], { cwd });
  assert.deepEqual(times(JSON.parse(stdout)).step, [5, 8]);
  const refused = await loopscope(['compare', '--time', 'total', 'a.json', 'flat.csv'], { cwd });
  assert.equal(refused.status, 1);
  assert.match(refused.stderr, /flat has no callers/);
});
