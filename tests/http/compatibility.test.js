// What a release stored must open, whole, in every later one. Never change a released version's fixtures;
// make-stored-fixtures.js writes those of the next.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import zlib from 'node:zlib';
import { ROOT, fixture, startServer, temporaryFolder } from './harness.js';

const RUN_FILE = fixture('version-1/run.loopscope.json');
const HOTTEST_LOOP = 'l2b57730de928';

const unpacked = (name) => zlib.gunzipSync(fixture(`${name}.gz`));

function folderOfVersion(version) {
  const data = temporaryFolder();
  fs.writeFileSync(path.join(data, 'loopscope.db'), unpacked(`version-${version}/loopscope.db`));
  return data;
}

const serveVersion = (t, version) => startServer(t, { data: folderOfVersion(version) });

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
  const server = await serveVersion(t, 1);
  await assertWhole(server, 1);
  assert.equal((await server.get('/runs')).total, 4);
  assert.equal((await server.request('POST', '/runs/5/restore')).json.name, 'plain');
  assert.deepEqual((await server.get('/compare?runs=2,3')).rows[0].time_s, [40, 19]);
});

test('its kept files can be imported again, and links survive that', async (t) => {
  const server = await serveVersion(t, 1);
  const { status, stderr } = await server.command('reimport', '1');
  assert.equal(status, 0, stderr);
  assert.equal((await server.get('/runs/1')).name, 'renamed');
  assert.equal((await server.get(`/runs/1/loops?locate=${HOTTEST_LOOP}`)).located, 0);
});

test('a version 1 run file imports whole', async (t) => {
  const server = await startServer(t);
  await assertWhole(server, (await server.add('run.json', RUN_FILE))[0]);
});

const LINKS = JSON.parse(fixture('version-2/links.json'));
const storedRuns = (id) => JSON.parse(unpacked(`version-2/run-${id}.loopscope.json`)).runs;

async function assertLinksHold(server, id, storedId = id) {
  for (const [list, key] of LINKS[storedId]) {
    assert.notEqual((await server.get(`/runs/${id}/${list}&locate=${key}`)).located ?? null, null, `run ${storedId}, ${list}`);
  }
}

async function assertHoldsStoredRun(server, id, storedId = id) {
  assertHolds((await server.get(`/runs/${id}/export`)).runs, storedRuns(storedId), `run ${storedId}`);
  await assertLinksHold(server, id, storedId);
}

test('a version 2 database keeps its stacks, evidence, remarks, units, links, trash and carried joins', async (t) => {
  const server = await serveVersion(t, 2);
  assert.ok(storedRuns(1)[0].call_stacks && storedRuns(1)[0].loops.some((loop) => loop.evidence && loop.remarks));
  for (const id of Object.keys(LINKS)) await assertHoldsStoredRun(server, id);
  assert.deepEqual((await server.get('/compare?runs=3,4')).rows.map((row) => row.time_s), [[1, 1]]);
  assert.equal((await server.request('POST', '/runs/5/restore')).json.name, 'unwanted');
});

test('its kept samples, code and files can be read again, and links and remarks survive that', async (t) => {
  const server = await serveVersion(t, 2);
  const { status, stderr } = await server.command('reimport');
  assert.equal(status, 0, stderr);
  for (const id of Object.keys(LINKS)) await assertLinksHold(server, id);
  const [[now], [then]] = [(await server.get('/runs/1/export')).runs, storedRuns(1)];
  assert.deepEqual([now.samples, now.loops.map((loop) => loop.remarks)], [then.samples, then.loops.map((loop) => loop.remarks)]);
});

test('the run files and ranks of its time import whole', async (t) => {
  const server = await startServer(t);
  for (const id of Object.keys(LINKS)) {
    const [copy] = await server.add('run.json', unpacked(`version-2/run-${id}.loopscope.json`));
    await assertHoldsStoredRun(server, copy, id);
  }
  const ranks = [0, 1].map((rank) => [`job/${rank}.loopscope.json`, unpacked(`version-2/rank-${rank}.loopscope.json`)]);
  const { runs } = (await server.upload(ranks)).json;
  const job = await server.get(`/runs/${runs[0].id}`);
  assert.deepEqual([runs.length, job.processes, job.samples], [1, 2, storedRuns(2)[0].samples]);
});

test('every version migrates to the schema of a new database', async (t) => {
  const shape = `SELECT type, name, (SELECT group_concat(name || ' ' || type) FROM pragma_table_info(object.name))
                 FROM sqlite_schema AS object ORDER BY name`;
  const schemaOf = ({ data }) => execFileSync('sqlite3', [path.join(data, 'loopscope.db'), shape], { encoding: 'utf8' });
  const wanted = schemaOf(await startServer(t));
  for (let version = 1; version <= fs.readdirSync(path.join(ROOT, 'sql')).length; version++) {
    assert.equal(schemaOf(await serveVersion(t, version)), wanted,
      `The migrations up to ${version} have changed. If that one is not released, run tests/http/make-stored-fixtures.js.`);
  }
});

test('a stored loop gets its limit from the bottlenecks that version 1 kept', async (t) => {
  const data = folderOfVersion(1);
  execFileSync('sqlite3', [path.join(data, 'loopscope.db'), "UPDATE loops SET bottlenecks = 'micro-operation queue' WHERE cycles = 8"]);
  const { rows } = await (await startServer(t, { data })).get('/runs/1/loops?limited_by=front_end');
  assert.deepEqual(rows.map((row) => [row.cycles, row.limit_basis]), [[8, 'l1_model']]);
});
