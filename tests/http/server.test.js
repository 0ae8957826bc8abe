import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import net from 'node:net';
import path from 'node:path';
import test from 'node:test';
import zlib from 'node:zlib';
import { exchange, loopscope, multipart, startServer, temporaryFolder } from './harness.js';
import { assertHoldsSample, sampleTable } from './samples.js';

test('the first line gives the address, and the data folder is created', async (t) => {
  const data = path.join(temporaryFolder(), 'new', 'folder');
  const server = await startServer(t, { data });
  assert.match(server.output.stdout, /^Listening on http:\/\/127\.0\.0\.1:\d+\/\n/);
  assert.ok(fs.statSync(data).isDirectory());
  assert.deepEqual(await server.get('/health'), { status: 'ok' });
});

for (const signal of ['SIGINT', 'SIGTERM']) {
  test(`${signal} stops it cleanly, with a connection open`, async (t) => {
    const server = await startServer(t);
    const idle = net.connect(new URL(server.url).port, '127.0.0.1').on('error', () => {});
    await once(idle, 'connect');
    await server.stop(signal);
    assert.equal((await server.finished).stderr, '');
    idle.destroy();
  });
}

test('a stop waits for the import that is under way', async (t) => {
  const server = await startServer(t);
  let reply;
  const uploading = server.upload({ 'a.csv': sampleTable(1, 20000) }, { progress: 'mine' }).then((got) => (reply = got));
  while (!reply && (await server.get('/imports/progress/mine')).phase === 'waiting');
  await Promise.all([server.stop(), uploading]);
  assert.equal(reply.status, 201);
});

test('a taken port is named, with what to do', async (t) => {
  const { port } = new URL((await startServer(t)).url);
  const second = await loopscope(['serve', '--listen', `127.0.0.1:${port}`]);
  assert.equal(second.status, 1);
  assert.match(second.stderr, new RegExp(`port ${port} is already in use.*--listen`));
  assert.equal(second.stdout, '');
});

test('a bad option is refused with its cause', async () => {
  const cases = [
    [['--listen', '127.0.0.1:99999'], /HOST:PORT/],
    [['--max-upload', 'lots'], /500M/],
    [['--public-url', 'example.org'], /https:\/\//],
    [['--tls-cert', 'a.pem'], /go together/],
    [['--colour'], /--colour/],
    [['--data', ''], /--data is empty/],
    [['stray'], /stray/],
  ];
  for (const [args, cause] of cases) {
    const result = await loopscope(['serve', ...args]);
    assert.notEqual(result.status, 0);
    assert.match(result.stderr, cause);
  }
});

test('--examples fills an empty folder, and only an empty one', async (t) => {
  const first = await startServer(t, { args: ['--examples'] });
  const { rows } = await first.get('/runs');
  assert.ok(rows.length > 1);
  for (const run of rows) await first.request('DELETE', `/runs/${run.id}`);
  await first.stop();
  const second = await startServer(t, { args: ['--examples'], data: first.data });
  assert.equal((await second.get('/runs')).total, 0);
});

test('unknown routes, wrong methods and bad text get JSON errors', async (t) => {
  const server = await startServer(t);
  const cases = [
    ['GET', '/nothing', 404, 'not_found'],
    ['GET', '/runs/7', 404, 'not_found'],
    ['GET', '/runs/%00', 404, 'not_found'],
    ['GET', '/runs?q=%ff', 400, 'invalid'],
    ['GET', '/runs?q=a%00b', 400, 'invalid'],
    ['PUT', '/runs', 405, 'invalid'],
    ['POST', '/imports', 400, 'invalid'],
  ];
  for (const [method, route, status, code] of cases) {
    const reply = await server.request(method, route);
    assert.deepEqual([route, reply.status, reply.json.error.code], [route, status, code]);
  }
  assert.equal((await server.request('PUT', '/runs')).headers.allow, 'GET');
});

test('a JSON body must be one object', async (t) => {
  const server = await startServer(t);
  const [id] = await server.add('a.csv', sampleTable(1));
  for (const body of ['', '[]', '{"name":', '{"name":"a"} and more', Buffer.from('{"name":"\xff"}', 'latin1')]) {
    assert.equal((await server.request('PATCH', `/runs/${id}`, { body })).status, 400);
  }
});

test('the page has a strict policy, and only embedded files are served', async (t) => {
  const server = await startServer(t);
  const page = await exchange(`${server.url}?view=runs`);
  assert.match(page.headers['content-type'], /^text\/html/);
  assert.match(page.headers['content-security-policy'], /default-src 'none'.*frame-ancestors 'none'/);
  assert.doesNotMatch(page.headers['content-security-policy'], /unsafe/);
  assert.equal(page.headers['x-content-type-options'], 'nosniff');
  for (const outside of ['/../sql/001_initial.sql', '/%2e%2e/sql/001_runs.sql', '/js', '/js/']) {
    assert.equal((await exchange(server.url, { path: outside })).status, 404, outside);
  }
});

test("the page's files are cached for good, under an address that belongs to this build", async (t) => {
  const server = await startServer(t);
  const page = await exchange(server.url);
  assert.match(page.headers['cache-control'], /no-cache/);
  const [address, hash] = /assets\/(\w+)\/js\/main\.js/.exec(page.text);
  const asset = await exchange(server.url + address);
  assert.equal(asset.headers['cache-control'], 'private, max-age=31536000, immutable');
  assert.equal(asset.text, (await exchange(`${server.url}js/main.js`)).text);
  const stale = await exchange(server.url + address.replace(hash, '0'.repeat(hash.length)));
  assert.deepEqual([stale.status, stale.headers['cache-control']], [404, 'private, no-cache']);
});

test('an ETag spares what the client has, until it changes', async (t) => {
  const server = await startServer(t);
  for (const url of [server.url, `${server.url}api/v1/runs`]) {
    const { etag } = (await exchange(url)).headers;
    const again = await exchange(url, { headers: { 'If-None-Match': etag } });
    assert.deepEqual([again.status, again.text], [304, '']);
  }
  const { etag } = (await server.request('GET', '/runs')).headers;
  await server.add('a.csv', sampleTable(1));
  assert.equal((await server.request('GET', '/runs', { headers: { 'If-None-Match': etag } })).status, 200);
});

test('large replies are compressed for a client that accepts it', async (t) => {
  const server = await startServer(t);
  const [id] = await server.add('a.csv', sampleTable(1, 200));
  const ask = (route, encodings) => server.request('GET', route, { headers: { 'Accept-Encoding': encodings } });
  const plain = await ask(`/runs/${id}/functions`, 'br, gzip;q=0');
  const packed = await ask(`/runs/${id}/functions`, 'gzip, deflate;q=0');
  assert.equal(plain.headers['content-encoding'], undefined);
  assert.equal(packed.headers['content-encoding'], 'gzip');
  assert.equal(zlib.gunzipSync(packed.bytes).toString(), plain.text);
  assert.equal((await ask('/health', 'gzip')).headers['content-encoding'], undefined);
});

test('one connection carries many requests, errors and HEAD among them', async (t) => {
  const server = await startServer(t);
  const agent = new http.Agent({ keepAlive: true, maxSockets: 1 });
  t.after(() => agent.destroy());
  for (const [method, route] of [['GET', '/runs'], ['GET', '/nothing'], ['HEAD', '/runs'], ['GET', '/runs']]) {
    const reply = await server.request(method, route, { agent });
    assert.notEqual(reply.headers.connection, 'close');
    assert.equal(reply.text === '', method === 'HEAD');
  }
});

test('a form is read the same however it is cut into packets', async (t) => {
  const server = await startServer(t);
  const form = multipart({ 'a.csv': sampleTable(1), '': '', 'b.csv': sampleTable(2) }, { project: 'Ωmega' });
  const request = http.request(`${server.url}api/v1/imports`, { method: 'POST', headers: form.headers, agent: false });
  const answered = once(request, 'response');
  for (const byte of form.body) await new Promise((sent) => request.write(Buffer.of(byte), sent));
  request.end();
  assert.equal((await answered)[0].resume().statusCode, 201);
  const { rows } = await server.get('/runs?sort=name');
  assert.deepEqual(rows.map((run) => run.project), ['Ωmega', 'Ωmega']);
  await assertHoldsSample(server, rows[0].id, 1, 3);
  await assertHoldsSample(server, rows[1].id, 2, 3);
});

test('a form that is cut short stores nothing', async (t) => {
  const server = await startServer(t);
  const form = multipart({ 'a.csv': sampleTable(1, 50) });
  const reply = await server.request('POST', '/imports', { ...form, body: form.body.subarray(0, -100) });
  assert.equal(reply.status, 400);
  assert.match(reply.json.error.message, /cut short/);
  assert.equal((await server.get('/runs')).total, 0);
});

test('the request log has a line for each request', async (t) => {
  const log = path.join(temporaryFolder(), 'requests.log');
  const server = await startServer(t, { args: ['--log', log] });
  await server.get('/runs?q=a%0Ab');
  await server.request('DELETE', '/runs/9');
  await server.stop();
  const lines = fs.readFileSync(log, 'utf8');
  assert.match(lines, /^\d{4}-\S+Z 127\.0\.0\.1 GET \/api\/v1\/runs\?q=a%0Ab 200 \d+ [\d.]+ms$/m);
  assert.match(lines, / DELETE \/api\/v1\/runs\/9 404 /);
  assert.equal(lines.split('\n').length, 3);
});
