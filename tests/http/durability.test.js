import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import crypto from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import zlib from 'node:zlib';
import { BINARY, fixture, launch, startServer, temporaryFolder } from './harness.js';
import { assertHoldsSample, sampleTable, seededRandom } from './samples.js';

const KILLS = process.env.SANITIZER ? 20 : 200;
const ROWS = 300;
const DATABASE = 'loopscope.db';

function assertSound(data) {
  const checks = 'PRAGMA integrity_check; PRAGMA foreign_key_check';
  assert.equal(execFileSync('sqlite3', [path.join(data, DATABASE), checks], { encoding: 'utf8' }), 'ok\n');
}

function assertNoStrayFiles(folder) {
  assert.deepEqual(fs.readdirSync(folder).filter((name) => !name.startsWith(DATABASE) && name !== 'server-url'), []);
}

/** Every stored run is whole, and those acknowledged (id -> seed) are among them. Runs are named by their seed. */
async function assertHoldsAll(server, acknowledged) {
  const stored = new Map();
  for (let page; !page || stored.size < page.total;) {
    page = await server.get(`/runs?offset=${stored.size}`);
    for (const run of page.rows) stored.set(run.id, Number(run.name));
  }
  for (const [id, seed] of acknowledged) assert.equal(stored.get(id), seed, `run ${id} was acknowledged`);
  for (const [id, seed] of stored) await assertHoldsSample(server, id, seed, ROWS);
}

const uploadSample = (server, seed) => server.upload({ 'a.csv': sampleTable(seed, ROWS) }, { name: seed });

test(`${KILLS} kills at random moments lose no acknowledged run and leave no part of one`, async (t) => {
  const [data, temporary] = [temporaryFolder(), temporaryFolder()];
  const random = seededRandom(6);
  const acknowledged = new Map();
  let seed = 0;
  let usualMilliseconds = 20;

  async function uploadUntilKilled(server) {
    for (;;) {
      const [mine, start] = [++seed, performance.now()];
      const reply = await uploadSample(server, mine).catch(() => null);
      if (!reply) return;
      assert.equal(reply.status, 201, reply.text);
      acknowledged.set(reply.json.runs[0].id, mine);
      usualMilliseconds = Math.min(performance.now() - start, 200);
    }
  }

  for (let kill = 0; kill < KILLS; kill++) {
    const server = await startServer(undefined, { data, env: { TMPDIR: temporary } });
    if (kill === 0) acknowledged.set((await uploadSample(server, 0)).json.runs[0].id, 0);
    const uploading = uploadUntilKilled(server);
    await sleep(random() * 3 * usualMilliseconds);
    await server.stop('SIGKILL');
    await uploading;
  }
  t.diagnostic(`${acknowledged.size} of ${seed + 1} uploads were acknowledged`);
  assertNoStrayFiles(data);
  assert.deepEqual(fs.readdirSync(temporary), []);
  await assertHoldsAll(await startServer(t, { data }), acknowledged);
  assertSound(data);
});

async function fillUp(server) {
  const acknowledged = new Map();
  const tooLarge = await server.upload({ 'big.csv': crypto.randomBytes(3 << 20) });
  assert.deepEqual([tooLarge.status, tooLarge.json.error.code], [507, 'disk_full']);
  for (let seed = 1; seed < 1000; seed++) {
    const reply = await uploadSample(server, seed);
    if (reply.status !== 201) {
      assert.deepEqual([reply.status, reply.json.error.code], [507, 'disk_full'], reply.text);
      assert.ok(acknowledged.size > 0);
      await assertHoldsAll(server, acknowledged);
      return { acknowledged, refused: seed };
    }
    acknowledged.set(reply.json.runs[0].id, seed);
  }
  assert.fail('the disk never filled');
}

test('past a file size quota, uploads are refused and nothing is lost', async (t) => {
  const limited = await startServer(t, { wrapper: ['prlimit', `--fsize=${1 << 20}`] });
  const { acknowledged, refused } = await fillUp(limited);
  await limited.stop();
  const server = await startServer(t, { data: limited.data });
  assert.equal((await uploadSample(server, refused)).status, 201);
  await assertHoldsAll(server, acknowledged);
  assertSound(server.data);
});

// The small disk is mounted in a namespace of the server's own, and goes with it.
const onSmallDisk = (folder) => ['unshare', '--map-root-user', '--mount', 'sh', '-c',
  'mount -t tmpfs -o size=3500k tmpfs "$0" && head -c 700000 /dev/zero >"$0/ballast" && exec "$@"', folder];
const [unshare, ...trial] = onSmallDisk(temporaryFolder());
const canMount = spawnSync(unshare, [...trial, 'true']).status === 0;

test('on a full disk, uploads are refused until there is room again', { skip: !canMount }, async (t) => {
  const data = temporaryFolder();
  const server = await startServer(t, { data, wrapper: onSmallDisk(data) });
  const { acknowledged, refused } = await fillUp(server);
  fs.rmSync(`/proc/${server.child.pid}/root${data}/ballast`);
  assert.equal((await uploadSample(server, refused)).status, 201);
  await assertHoldsAll(server, acknowledged);
});

test('on a full disk, runs can be deleted for good, and that makes room', { skip: !canMount }, async (t) => {
  const data = temporaryFolder();
  const server = await startServer(t, { data, wrapper: onSmallDisk(data) });
  const { acknowledged } = await fillUp(server);
  const folder = `/proc/${server.child.pid}/root${data}`;
  assert.throws(() => fs.writeFileSync(`${folder}/rest`, Buffer.alloc(4 << 20)), /ENOSPC/);
  for (const id of [...acknowledged.keys()].slice(1)) {
    assert.equal((await server.request('DELETE', `/runs/${id}`)).status, 200);
    acknowledged.delete(id);
  }
  const emptied = await server.request('DELETE', '/trash');
  assert.equal(emptied.status, 200, emptied.text);
  assert.ok(fs.statfsSync(folder).bavail > 0);
  await assertHoldsAll(server, acknowledged);
});

const folderBytes = (folder) => fs.readdirSync(folder).reduce((sum, name) => sum + fs.statSync(path.join(folder, name)).size, 0);

test('emptying the trash gives the room back, also in a database of version 1', async (t) => {
  for (const database of [null, zlib.gunzipSync(fixture('version-1/loopscope.db.gz'))]) {
    const data = temporaryFolder();
    if (database) fs.writeFileSync(path.join(data, DATABASE), database);
    const server = await startServer(t, { data });
    const [kept] = await server.add('kept.csv', sampleTable(1, ROWS));
    const before = folderBytes(data);
    const [large] = await server.add('large.csv', sampleTable(2, 40000));
    assert.ok(folderBytes(data) > before + (4 << 20));
    await server.request('DELETE', `/runs/${large}`);
    await server.request('DELETE', `/trash?runs=${large}`);
    assert.ok(folderBytes(data) < before + (1 << 18), `${folderBytes(data)} bytes, from ${before}`);
    await assertHoldsSample(server, kept, 1, ROWS);
    assertSound(data);
  }
});

/** Holds the database's lock from another program, until the test ends. */
async function lockDatabase(t, data, sql) {
  const { child } = launch(['sqlite3', path.join(data, DATABASE)]);
  t.after(() => child.kill());
  child.stdin.write(`${sql};\n.print locked\n`);
  await once(child.stdout, 'data');
}

test('a comparison never waits for a writer, whether its digest is renamed or missing', async (t) => {
  const server = await startServer(t);
  const ids = [...(await server.add('a.csv', sampleTable(1))), ...(await server.add('b.csv', sampleTable(2)))];
  await server.request('PATCH', `/runs/${ids[0]}`, { json: { name: 'renamed' } });
  await lockDatabase(t, server.data, `DELETE FROM digests WHERE run_id = ${ids[1]}; BEGIN IMMEDIATE`);
  const reply = await server.request('GET', `/compare?runs=${ids}`, { signal: AbortSignal.timeout(60_000) });
  assert.deepEqual([reply.json.runs[0].name, reply.json.total], ['renamed', 6]);
});

test('a backup that is killed leaves no file', async (t) => {
  const server = await startServer(t);
  await server.add('a.csv', sampleTable(1, 100000));
  const folder = temporaryFolder();
  const { child, finished } = launch([BINARY, 'backup', '--data', server.data, path.join(folder, 'backup.db')]);
  const watcher = fs.watch(folder, () => child.kill('SIGKILL'));
  const { signal } = await finished;
  watcher.close();
  assert.deepEqual(fs.readdirSync(folder).filter((name) => name !== 'backup.db'), [], `ended by ${signal}`);
});

test('a backup made during uploads restores, with all that was acknowledged before it', async (t) => {
  const server = await startServer(t);
  const acknowledged = new Map();
  for (let seed = 1; seed <= 5; seed++) acknowledged.set((await uploadSample(server, seed)).json.runs[0].id, seed);

  const backup = path.join(temporaryFolder(), 'backup.db');
  let result;
  const backingUp = server.command('backup', backup).then((finished) => (result = finished));
  for (let seed = 6; !result; seed++) assert.equal((await uploadSample(server, seed)).status, 201);
  await backingUp;
  assert.equal(result.status, 0, result.stderr);

  const data = temporaryFolder();
  fs.copyFileSync(backup, path.join(data, DATABASE));
  const restored = await startServer(t, { data });
  await assertHoldsAll(restored, acknowledged);
  assert.equal((await uploadSample(restored, 1)).status, 200);
  assertSound(data);
});
