// What the first release stored must open, whole, in every later one. Never regenerate these fixtures.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import zlib from 'node:zlib';
import { fixture, startServer, temporaryFolder } from './harness.js';

const RUN_FILE = fixture('version-1/run.loopscope.json');
const HOTTEST_LOOP = 'l2b57730de928';

function serveVersion1(t) {
  const data = temporaryFolder();
  fs.writeFileSync(path.join(data, 'loopscope.db'), zlib.gunzipSync(fixture('version-1/loopscope.db.gz')));
  return startServer(t, { data });
}

/** Later releases may add fields, but every stored value must still be there. */
function assertHolds(now, stored, place) {
  if (stored === null || typeof stored !== 'object') assert.equal(now, stored, place);
  else for (const key of Object.keys(stored)) assertHolds(now?.[key], stored[key], `${place}.${key}`);
}

async function assertWhole(server, id) {
  assertHolds((await server.get(`/runs/${id}/export`)).runs, JSON.parse(RUN_FILE).runs, 'runs');
  assert.equal((await server.get(`/runs/${id}/loops?locate=${HOTTEST_LOOP}`)).located, 0);
}

test('a version 1 database keeps its runs, links, trash and joins', async (t) => {
  const server = await serveVersion1(t);
  await assertWhole(server, 1);
  assert.equal((await server.get('/runs')).total, 4);
  assert.equal((await server.request('POST', '/runs/5/restore')).json.name, 'plain');
  assert.deepEqual((await server.get('/compare?runs=2,3')).rows[0].time_s, [40, 19]);
});

test('its kept files can be imported again, and links survive that', async (t) => {
  const server = await serveVersion1(t);
  const { status, stderr } = await server.command('reimport', '1');
  assert.equal(status, 0, stderr);
  assert.equal((await server.get('/runs/1')).name, 'renamed');
  assert.equal((await server.get(`/runs/1/loops?locate=${HOTTEST_LOOP}`)).located, 0);
});

test('a version 1 run file imports whole', async (t) => {
  const server = await startServer(t);
  await assertWhole(server, (await server.add('run.json', RUN_FILE))[0]);
});
