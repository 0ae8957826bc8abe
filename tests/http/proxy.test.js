// TLS, and life behind nginx as docs/sharing.md sets it up.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import test from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { ROOT, exchange, launch, loopscope, multipart, startServer, temporaryFolder } from './harness.js';
import { sampleTable, withTokens } from './samples.js';

function makeCertificate() {
  const folder = temporaryFolder();
  const [certificate, key] = ['cert.pem', 'key.pem'].map((name) => path.join(folder, name));
  execFileSync('openssl', ['req', '-x509', '-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:prime256v1', '-nodes',
    '-subj', '/CN=loopscope', '-addext', 'subjectAltName=IP:127.0.0.1', '-out', certificate, '-keyout', key],
  { stdio: 'ignore' });
  return { certificate, key };
}

async function freePort() {
  const probe = net.createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address();
  await new Promise((closed) => probe.close(closed));
  return port;
}

async function startNginx(t, port, location) {
  const folder = temporaryFolder();
  const temporaryPaths = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((kind) => `${kind}_temp_path ${kind};`);
  fs.writeFileSync(path.join(folder, 'nginx.conf'), `daemon off; master_process off; pid nginx.pid; events {}
    http { access_log off; ${temporaryPaths.join(' ')} server { listen 127.0.0.1:${port}; ${location} } }`);
  const nginx = launch(['nginx', '-p', folder, '-c', 'nginx.conf', '-e', 'stderr'], { env: { PATH: `${process.env.PATH}:/usr/sbin` } });
  t.after(() => nginx.child.kill() && nginx.finished);
  while (!fs.existsSync(path.join(folder, 'nginx.pid'))) {
    assert.equal(nginx.child.exitCode, null, nginx.output.stderr);
    await sleep(20);
  }
}

test('HTTPS with a given certificate, and a cookie for HTTPS alone', async (t) => {
  const { certificate, key } = makeCertificate();
  const server = await withTokens(await startServer(t, { args: ['--auth', '--tls-cert', certificate, '--tls-key', key] }));
  assert.match(server.url, /^https:/);
  const reply = await exchange(`${server.url}?token=${server.tokens.view}`, { ca: fs.readFileSync(certificate) });
  assert.match(reply.headers['set-cookie'][0], /; Secure$/);
});

test('a key that is no key is refused', async () => {
  const { certificate } = makeCertificate();
  const result = await loopscope(['serve', '--listen', '127.0.0.1:0', '--tls-cert', certificate, '--tls-key', certificate]);
  assert.equal(result.status, 1);
  assert.match(result.stderr, /PEM certificate and its unencrypted key/);
});

test('a base path gains its slash', async (t) => {
  const server = await startServer(t, { args: ['--base-path', 'tools/perf/'] });
  assert.match(server.url, /:\d+\/tools\/perf\/$/);
  const reply = await exchange(`${server.url.slice(0, -1)}?view=runs`);
  assert.deepEqual([reply.status, reply.headers.location], [303, '/tools/perf/?view=runs']);
  assert.equal((await server.get('/runs')).total, 0);
});

const documented = /```nginx\n([^`]+)```/.exec(fs.readFileSync(path.join(ROOT, 'docs/sharing.md'), 'utf8'))[1];

for (const [manner, slash] of [['passes the path on', ''], ['strips the path', '/']]) {
  test(`behind an nginx that ${manner}`, async (t) => {
    const port = await freePort();
    const url = `http://127.0.0.1:${port}/loopscope/`;
    const server = await withTokens(await startServer(t, { args: ['--public-url', url] }));
    await startNginx(t, port, documented.replace('127.0.0.1:8420', new URL(server.url).host + slash));
    assert.equal((await exchange(url)).status, 401);

    const link = await exchange(/To edit.* (http\S+)/.exec(server.output.stdout)[1]);
    assert.equal(new URL(link.headers.location, url).href, url);
    const headers = { Cookie: link.headers['set-cookie'][0].split(';')[0], Origin: new URL(url).origin };
    const page = await exchange(url, { headers });
    const assets = [...page.text.matchAll(/(?:src|href)="([^"]+\.(?:js|css))"/g)].map((found) => new URL(found[1], url));
    assert.ok(assets.length > 0);
    for (const asset of assets) assert.equal((await exchange(asset, { headers })).status, 200, asset.href);

    const form = multipart({ 'a.csv': sampleTable(1, 2000) + '\n'.repeat(2 << 20) });
    const upload = await exchange(`${url}api/v1/imports`, { method: 'POST', body: form.body, headers: { ...headers, ...form.headers } });
    assert.equal(upload.status, 201, upload.text);
    assert.equal((await exchange(`${url}api/v1/session`, { headers })).json.public_url, url);
  });
}

test('the public name is a Host and an Origin of ours, and no other is', async (t) => {
  const server = await withTokens(await startServer(t, { args: ['--public-url', 'https://Tools.example:443/perf'] }));
  const upload = async (headers) => (await server.upload({ 'a.csv': sampleTable(1) }, {}, headers)).status;
  assert.equal(await upload({ Host: 'tools.example', Origin: 'https://tools.example' }), 201);
  assert.equal(await upload({ Origin: 'https://tools.example' }), 200);
  assert.equal(await upload({ Origin: 'https://tools.exam' }), 403);
  assert.equal(await upload({ Host: 'other.example' }), 403);
});
