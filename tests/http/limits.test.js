// Input past each stated limit, against a server whose memory is capped.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import net from 'node:net';
import path from 'node:path';
import test from 'node:test';
import zlib from 'node:zlib';
import { multipart, startServer, temporaryFolder } from './harness.js';
import { sampleTable } from './samples.js';

const MIB = 1 << 20;

/** A sanitizer reserves terabytes of addresses, so it runs without the cap. */
function startCapped(t, { args = [], env, mebibytes = 1024 } = {}) {
  return startServer(t, { args, env, wrapper: process.env.SANITIZER ? [] : ['prlimit', `--as=${mebibytes * MIB}`] });
}

async function assertRefused(server, pending, name) {
  const reply = await pending;
  assert.deepEqual([reply.status, reply.json.error?.code], [413, 'limit'], reply.text.slice(0, 300));
  assert.match(reply.json.error.message, name);
  assert.equal((await server.get('/runs')).total, 0);
}

test('an upload that announces too much is refused before it is sent', async (t) => {
  const server = await startCapped(t);
  const headers = { ...multipart({}).headers, 'Content-Length': 2 ** 31 + 1 };
  const request = http.request(`${server.url}api/v1/imports`, { method: 'POST', headers, agent: false });
  request.on('error', () => {}).flushHeaders();
  const [response] = await once(request, 'response');
  assert.equal(response.statusCode, 413);
  assert.match(String((await once(response, 'data'))[0]), /limit on upload size, 2\.0.GiB/);
  request.destroy();
});

test('--max-upload holds whether or not the size is announced', async (t) => {
  const server = await startCapped(t, { args: ['--max-upload', '64k'] });
  assert.equal((await server.get('/session')).limits.upload_bytes, 65536);
  const form = multipart({ 'a.csv': sampleTable(1, 100000) });
  await assertRefused(server, server.request('POST', '/imports', form), /upload size, 64\.0.KiB/);

  const request = http.request(`${server.url}api/v1/imports`, { method: 'POST', headers: form.headers, agent: false });
  request.write(form.body);
  assert.equal((await once(request.end(), 'response'))[0].resume().statusCode, 413);
  await server.add('a.csv', sampleTable(1));
});

test('text fields, JSON bodies and file names are bounded', async (t) => {
  const server = await startCapped(t);
  const long = 'x'.repeat(2 * MIB);
  await assertRefused(server, server.upload({ 'a.csv': sampleTable(1) }, { name: long }), /text fields/);
  await assertRefused(server, server.request('PATCH', '/runs/1', { json: { notes: long } }), /JSON body size/);
  await assertRefused(server, server.upload({ ['x'.repeat(5000)]: sampleTable(1) }), /path length/);
});

test('too many rows', async (t) => {
  const server = await startCapped(t);
  const rows = (await server.get('/session')).limits.rows_per_run + 1;
  await assertRefused(server, server.upload({ 'a.csv': sampleTable(1, rows) }), /rows/);
});

test('a file of millions of tiny items is refused before they are all in memory', async (t) => {
  const server = await startCapped(t);
  const cases = [
    ['Name,Time (s)\n', 'a,1\n', /rows/],
    ['| Name | Time (s) |\n|---|---|\n', '|a|1|\n', /rows/],
    ['Name,Time (s)\na,1', ',2', /columns/],
    ['{"format":"loopscope-run","version":1,"functions":[', '0,', /items/],
  ];
  for (const [start, item, name] of cases) {
    await assertRefused(server, server.upload({ input: start + item.repeat(12_000_000) }), name);
  }
});

test('too long a name', async (t) => {
  const server = await startCapped(t);
  const name = 'f'.repeat((await server.get('/session')).limits.name_bytes + 1);
  await assertRefused(server, server.upload({ 'a.csv': `Name,Time (s)\n${name},1\n` }), /name/);
});

test('a small file that unpacks to gigabytes', async (t) => {
  const server = await startCapped(t);
  const member = zlib.gzipSync('solve,1\n'.repeat(MIB));
  const packed = Buffer.concat([zlib.gzipSync('Name,Time (s)\n'), ...Array(512).fill(member)]);
  await assertRefused(server, server.upload({ 'a.csv.gz': packed }), /limit/);
});

/** A compressed tar of {name: content}. */
function archive(files) {
  const folder = temporaryFolder();
  for (const [name, content] of Object.entries(files)) fs.writeFileSync(path.join(folder, name), content);
  return execFileSync('tar', ['-cz', '-C', folder, ...Object.keys(files)], { maxBuffer: 64 * MIB });
}

test('reports that are each within the limits, but too large together', async (t) => {
  const server = await startCapped(t, { mebibytes: 2048 });
  const run = (host) => JSON.stringify({
    format: 'loopscope-run',
    version: 1,
    runs: [{ host, functions: [{ name: 'f', coverage: 1 }], loops: Array(300_000).fill({}) }],
  });
  const files = Array.from({ length: 12 }, (_, index) => [`${index}.loopscope.json`, run(`node${index}`)]);
  await assertRefused(server, server.upload({ 'a.tgz': archive(Object.fromEntries(files)) }), /limit on memory/);
});

test('junk in an archive, or in one inside it, takes neither memory nor temporary files', async (t) => {
  const server = await startCapped(t, { env: { TMPDIR: '/nonexistent' } });
  const junk = Object.fromEntries(['a.csv', 'b.csv', 'c.csv', 'd.bin'].map((name) => [name, Buffer.alloc(48 * MIB)]));
  const inner = zlib.gzipSync(zlib.gunzipSync(archive({ ...junk, 'good.csv': sampleTable(1) })), { level: 0 });
  const reply = await server.upload({ 'outer.tgz': archive({ 'inner.tgz': inner }) });
  assert.deepEqual([reply.status, reply.json.runs?.length], [201, 1], reply.text);
  const [, peak] = /VmHWM:\s+(\d+)/.exec(fs.readFileSync(`/proc/${server.child.pid}/status`, 'utf8'));
  assert.ok(process.env.SANITIZER || peak < 100 * 1024, `${peak} kB`);
});

test('too many runs in a comparison', async (t) => {
  const server = await startCapped(t);
  const [id] = await server.add('a.csv', sampleTable(1));
  const runs = Array((await server.get('/session')).limits.runs_per_comparison + 1).fill(id);
  const { error } = (await server.request('GET', `/compare?runs=${runs}`)).json;
  assert.equal(error.code, 'limit');
  assert.match(error.message, /200/);
});

test('connections past the limit are turned away, and served again once others leave', async (t) => {
  const server = await startCapped(t, { mebibytes: 2048 });
  const { connections } = (await server.get('/session')).limits;
  const sockets = [];
  t.after(() => sockets.forEach((socket) => socket.destroy()));
  async function isServed() {
    const socket = net.connect(new URL(server.url).port, '127.0.0.1');
    sockets.push(socket);
    socket.write('GET /api/v1/session HTTP/1.1\r\nHost: localhost\r\n\r\n');
    return new Promise((resolve) => {
      socket.on('data', (reply) => resolve(String(reply).startsWith('HTTP/1.1 200')));
      socket.on('error', () => {}).on('close', () => resolve(false));
    });
  }
  let served = 0;
  while (served <= connections && (await isServed())) served++;
  assert.ok(served <= connections && served >= connections - 1, `${served} were served`);

  for (const socket of sockets) socket.destroy();
  let attempts = 0;
  while (!(await isServed())) assert.ok(++attempts < 1000);
});
