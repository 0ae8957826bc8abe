// A build's log on a stored run: the route, the command, run files and reimport.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { fixturePath, multipart, startServer, temporaryFolder } from './harness.js';
import { FUNCTIONS_ONLY, addWorkedExample } from './insight-run.js';
import { findsLoops, inFolder, needsPerf } from './recording.js';

const LOG = "src/solve.c:11:3: optimized: loop vectorized\nsetup.c:4:3: missed: couldn't vectorize loop\n";
const VECTORIZED = { file: 'solve.c', line: 11, kind: 'optimized', topic: 'vectorization', text: 'loop vectorized' };

const post = (server, id, log) => server.request('POST', `/runs/${id}/remarks`, multipart({ 'build.log': log }));
const remarksOf = async (server, id, key) => (await server.get(`/runs/${id}/rows/${key}`)).remarks;

test('remarks reach their loops, and last through reimport and a run file until they are replaced', async (t) => {
  const server = await startServer(t);
  const { id, keys } = await addWorkedExample(server);
  assert.deepEqual((await post(server, id, LOG)).json, { remarks: 2, loops: 2, warnings: [] });
  assert.deepEqual(await remarksOf(server, id, keys[1]), []);
  assert.equal((await server.command('reimport')).status, 0);
  assert.deepEqual(await remarksOf(server, id, keys[2]), [VECTORIZED]);

  const [copy] = await server.add('copy.loopscope.json', (await server.command('export', id)).stdout);
  assert.deepEqual(await remarksOf(server, copy, keys[2]), [VECTORIZED]);
  const log = path.join(temporaryFolder(), 'build.log');
  fs.writeFileSync(log, LOG.split('\n')[1]);
  assert.equal((await server.command('remarks', copy, log)).stdout, 'Attached 1 remark to 1 loop.\n');
  await server.command('reimport');
  assert.deepEqual(await remarksOf(server, copy, keys[2]), []);
  assert.equal((await remarksOf(server, copy, keys[3])).length, 1);

  assert.equal((await server.command('remarks', '--remove', copy)).status, 0);
  assert.deepEqual(await remarksOf(server, copy, keys[3]), []);
  assert.equal((await server.request('DELETE', `/runs/${id}/remarks`)).json.loops, 0);
  assert.deepEqual(await remarksOf(server, id, keys[2]), []);
});

test('a log that does not fit is refused with the cause, and loses nothing', async (t) => {
  const server = await startServer(t);
  const { id, keys } = await addWorkedExample(server);
  const [flat] = await server.add('flat.csv', FUNCTIONS_ONLY);
  await post(server, id, LOG);
  for (const [reply, status, message] of [
    [await post(server, id, 'cc -c solve.c\n'), 422, /-fopt-info-vec-optimized-missed/],
    [await post(server, id, 'other.c:11:3: missed: no\n'), 400, /this program's whole build/],
    [await post(server, flat, LOG), 400, /no loop with a source line/],
    [await post(server, 99, LOG), 404, /99/],
    [await server.upload({ 'build.log': LOG }), 422, /compiler's log.*loopscope remarks/],
  ]) {
    assert.equal(reply.status, status, reply.text);
    assert.match(reply.json.error.message, message);
  }
  assert.deepEqual(await remarksOf(server, id, keys[2]), [VECTORIZED]);
});

test("record takes a real compiler's log, which it checks before the program runs", needsPerf, async (t) => {
  const server = await startServer(t);
  const [program, log] = [inFolder('busy'), inFolder('build.log')];
  const flags = '-O3 -g -pthread -fopt-info-vec-optimized-missed -fdiagnostics-color=always'.split(' ');
  fs.writeFileSync(log, spawnSync('gcc', [...flags, 'perf/busy.c', '-o', program], { cwd: fixturePath('') }).stderr);
  const refused = await server.command('record', '--remarks', inFolder('none.log'), '--', 'touch', inFolder('ran'));
  assert.deepEqual([refused.status, fs.existsSync(inFolder('ran'))], [1, false]);

  const { status, stderr } = await server.command('record', '--remarks', log, '--', program);
  assert.equal(status, 0, stderr);
  if (!findsLoops(t, await server.get('/runs/1'))) return;
  await server.command('reimport');
  const [hottest] = (await server.get('/runs/1/loops')).rows;
  const [first] = await remarksOf(server, 1, hottest.key);
  assert.deepEqual([first.line, first.topic], [hottest.first_line, 'vectorization']);
});
