// Long replies, clients that stall or leave, and text that must not reach a log or a terminal.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import test from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { exchange, launch, loopscope, multipart, startServer, temporaryFolder } from './harness.js';

const runFile = (run) => JSON.stringify({ format: 'loopscope-run', version: 1, runs: [run] });

/** Its loops repeat one long name in each row of a list or a comparison: 120 MB from a small file. */
const LONG_NAMED = runFile({
  profiled_s: 1,
  functions: [{ id: 1, name: 'f'.repeat(60000), coverage: 50 }],
  loops: Array.from({ length: 2000 }, (_, number) => ({ function: 1, number, self_coverage: 0.01 })),
});
const LONG_COMPARISON = '/compare?runs=1,1&by=loop&format=csv';

/** Gives the response, of which nothing is read. */
async function stall(t, server, route) {
  const [response] = await once(http.get(`${server.url}api/v1${route}`, { agent: false }), 'response');
  t.after(() => response.destroy());
  return response.on('error', () => {});
}

const readToEnd = (response) => new Promise((resolve) => response.on('close', resolve).resume());

test('a long reply comes in chunks, and a stalled one gives way to those that are read', async (t) => {
  const server = await startServer();
  await server.add('a.json', LONG_NAMED);
  const stalled = [];
  for (let i = 0; i < 8; i++) stalled.push(await stall(t, server, LONG_COMPARISON));
  t.after(() => server.stop());
  assert.equal((await server.get('/compare?runs=1,1&limit=0')).total, 1);

  const read = await server.request('GET', `${LONG_COMPARISON}&limit=600`);
  assert.equal(read.headers['transfer-encoding'], 'chunked');
  assert.equal(read.text.trimEnd().split('\n').length, 601);
  await Promise.all(stalled.map(readToEnd));
  assert.equal(stalled.filter((response) => !response.complete).length, 1);
});

test('exports and originals of many blocks come back whole', async (t) => {
  const server = await startServer(t);
  const table = ['Name,Time (s)', ...Array.from({ length: 3000 }, () => `f${randomBytes(60).toString('hex')},1`)].join('\n');
  await server.add('a.csv', table);
  const { bytes } = await server.request('GET', '/runs/1/originals');
  assert.equal(execFileSync('tar', ['xzO'], { input: bytes }).toString(), table);
  const exported = await server.request('GET', '/runs/1/export');
  assert.equal(exported.json.runs[0].functions.length, 3000);
  assert.equal((await server.command('export', '1')).stdout, exported.text);
});

test('an upload whose client has left gives up its turn', async (t) => {
  const log = path.join(temporaryFolder(), 'log');
  const server = await startServer(t, { args: ['--log', log] });
  const { child: holder } = launch(['sqlite3', path.join(server.data, 'loopscope.db')]);
  holder.stdin.write('BEGIN IMMEDIATE; SELECT 1;\n');
  await once(holder.stdout, 'data');
  const kept = [1, 2, 3, 4].map((time) => server.upload({ 'a.csv': `Name,Time (s)\nf,${time}\n` }, { progress: `p${time}` }));
  for (const token of ['p1', 'p2', 'p3', 'p4'])
    while ((await server.get(`/imports/progress/${token}`)).phase !== 'saving') await sleep(10);

  const { body, headers } = multipart({ 'left.csv': 'Name,Time (s)\nf,9\n' });
  const leaving = http.request(`${server.url}api/v1/imports`, { method: 'POST', headers, agent: false });
  await new Promise((resolve) => leaving.on('error', () => {}).end(body, resolve));
  leaving.destroy();
  while (!/POST \S+ 503/.test(fs.readFileSync(log, 'utf8'))) await sleep(50);

  // A stop answers all that it stores, however long that takes.
  const stopped = server.stop();
  await sleep(500);
  holder.stdin.end();
  assert.deepEqual((await Promise.all(kept)).map((reply) => reply.status), [201, 201, 201, 201]);
  await stopped;
  assert.equal(JSON.parse((await server.command('list', '--json')).stdout).total, 4);
});

test('a mangled link works if it can, and its token is never logged', async (t) => {
  const log = path.join(temporaryFolder(), 'log');
  const server = await startServer(t, { args: ['--auth', '--log', log] });
  const token = (await server.command('tokens', 'view')).stdout.trim();
  const escaped = await exchange(`${server.url}?view=tree&amp;run=1&amp;amp;token=${token}`);
  assert.deepEqual([escaped.status, escaped.headers.location], [303, './?view=tree&run=1']);
  const mangled = ['?a=1?token=', '?a=1%26token%3D', '&token=', '?a=1;token=', '?TOKEN=', '?tok%0Aen='];
  for (const start of mangled) assert.equal((await exchange(server.url + start + token.slice(0, -1))).status, 401);
  await server.stop();
  const logged = fs.readFileSync(log, 'utf8');
  assert.equal(logged.trimEnd().split('\n').length, mangled.length + 1);
  assert.ok(!logged.includes(token.slice(4, 16)), logged);
});

test('a browser without a valid token gets a page that says what to do', async (t) => {
  const server = await startServer(t, { args: ['--auth'] });
  const open = (query) => exchange(server.url + query, { headers: { Accept: 'text/html' } });
  const stale = await open('?token=<b>old');
  assert.deepEqual([stale.status, stale.headers['content-type']], [401, 'text/html; charset=utf-8']);
  assert.match(stale.text, /<h1>This link is incomplete or no longer valid<.*loopscope tokens/);
  assert.doesNotMatch(stale.text, /<b>old/);
  assert.match((await open('')).text, /<h1>You need a link/);
  assert.match((await exchange(server.url)).headers['content-type'], /^text\/plain/);
});

test('escape sequences in files and their names do not reach the terminal', async () => {
  const [folder, data] = [temporaryFolder(), temporaryFolder()];
  const evil = '\x1b[2J\u009b31m\x07';
  fs.writeFileSync(path.join(folder, `good${evil}.csv`), `Name,Time (s)\nf${evil},1\n`);
  fs.writeFileSync(path.join(folder, `bad${evil}.csv`), `Name,Time (s)\nf,1${evil}\n`);
  let shown = '';
  for (const args of [['import', ...fs.readdirSync(folder)], ['list'], ['compare', '1', '1'], ['export', evil], [evil]]) {
    const { stdout, stderr } = await loopscope(args, { cwd: folder, env: { LOOPSCOPE_DATA: data } });
    assert.match(stdout + stderr, /\[2J/, args[0]);
    shown += stdout + stderr;
  }
  assert.doesNotMatch(shown.replaceAll('\n', ''), /\p{Cc}/u);
});
