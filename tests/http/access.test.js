import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { exchange, loopscope, startServer, temporaryFolder } from './harness.js';
import { bearer, sampleTable, withTokens } from './samples.js';

const startGuarded = async (t, options) => withTokens(await startServer(t, { args: ['--auth'], ...options }));
const statusOf = async (reply) => (await reply).status;
const cookieOf = (reply) => ({ Cookie: reply.headers['set-cookie'][0].split(';')[0] });

test('on loopback no login is needed, by any local name and port', async (t) => {
  const server = await startServer(t);
  const session = await server.get('/session');
  assert.deepEqual([session.can_edit, session.share_token, session.public_url], [true, null, null]);
  for (const Host of ['localhost:9999', 'LOCALHOST', '127.0.0.1:1', '[::1]:9999', 'profiles.localhost:80']) {
    const reply = await server.upload({ 'a.csv': sampleTable(1) }, {}, { Host, Origin: `http://${Host}` });
    assert.ok(reply.status < 300, `${Host}: ${reply.text}`);
  }
});

test('a foreign Host is refused', async (t) => {
  const server = await startServer(t);
  for (const Host of ['other.example', 'localhost.other.example', '127.0.0.1.other.example', 'a@localhost', '192.0.2.1']) {
    assert.equal(await statusOf(server.request('GET', '/runs', { headers: { Host } })), 403, Host);
    assert.equal(await statusOf(exchange(server.url, { headers: { Host } })), 403, Host);
  }
});

test('a write from a foreign Origin is refused', async (t) => {
  const server = await startServer(t);
  const own = new URL(server.url).origin;
  for (const Origin of ['http://other.example', 'null', 'http://127.0.0.1:1', `${own}.other.example`]) {
    assert.equal(await statusOf(server.upload({ 'a.csv': sampleTable(1, 50000) }, {}, { Origin })), 403, Origin);
  }
  assert.equal((await server.get('/runs')).total, 0);
});

test('every route but health needs a token, and a viewer can change nothing', async (t) => {
  const server = await startGuarded(t);
  const [id, trashed] = [...(await server.add('a.csv', sampleTable(1))), ...(await server.add('b.csv', sampleTable(2)))];
  await server.request('DELETE', `/runs/${trashed}`);
  const routes = (await server.get('/routes')).rows;
  const databaseFiles = () => fs.readdirSync(server.data).filter((name) => !name.endsWith('-shm'))
    .map((name) => [name, fs.readFileSync(path.join(server.data, name))]);
  const before = databaseFiles();

  assert.deepEqual(routes.filter((route) => route.access === 'public').map((route) => route.path), ['/health']);
  assert.ok(routes.some((route) => route.method === 'DELETE'));
  for (const { method, path: pattern, access } of routes.filter((route) => route.access !== 'public')) {
    const route = pattern.replace(/\{\w+\}/g, id);
    const ask = (token) => statusOf(server.request(method, route, { headers: bearer(token), json: { name: 'x' } }));
    assert.equal(access, method === 'GET' ? 'view' : 'edit', route);
    assert.equal(await ask('0'.repeat(32)), 401, route);
    assert.equal((await ask(server.tokens.view)) === 403, method !== 'GET', `${method} ${route}`);
  }
  assert.deepEqual(databaseFiles(), before);
  assert.equal(await statusOf(exchange(server.url)), 401);
  assert.equal(await statusOf(exchange(`${server.url}api/v1/health`)), 200);
});

test('a link becomes a cookie and loses its token', async (t) => {
  const server = await startGuarded(t);
  const reply = await exchange(`${server.url}?view=loops&token=${server.tokens.view}&q=a%26b`);
  assert.deepEqual([reply.status, reply.headers.location], [303, './?view=loops&q=a%26b']);
  assert.match(reply.headers['set-cookie'][0], /; HttpOnly; SameSite=Lax$/);
  const session = await exchange(`${server.url}api/v1/session`, { headers: cookieOf(reply) });
  assert.deepEqual([session.json.can_edit, session.json.share_token], [false, server.tokens.view]);
  assert.ok(!session.text.includes(server.tokens.edit));

  const asBrowser = { headers: { Accept: 'text/html' } };
  const wrong = await exchange(`${server.url}?token=${server.tokens.view.slice(0, -1)}`, asBrowser);
  assert.deepEqual([wrong.status, wrong.headers['set-cookie']], [401, undefined]);
  assert.match(wrong.headers['content-type'], /^text\/html/);
  assert.match(wrong.text, /<h1>This link is incomplete or no longer valid<\/h1>.*Copy link/);
  assert.match((await exchange(server.url, asBrowser)).text, /<h1>You need a link/);
});

test('an editor who follows a view link stays an editor', async (t) => {
  const server = await startGuarded(t);
  const editor = cookieOf(await exchange(`${server.url}?token=${server.tokens.edit}`));
  const after = cookieOf(await exchange(`${server.url}?token=${server.tokens.view}`, { headers: editor }));
  assert.equal((await exchange(`${server.url}api/v1/session`, { headers: after })).json.can_edit, true);
});

test('tokens are private, last across restarts, and differ between folders', async (t) => {
  const first = await startGuarded(t);
  const file = path.join(first.data, 'tokens');
  assert.equal(fs.statSync(file).mode & 0o777, 0o600);
  await first.stop();
  fs.chmodSync(file, 0o644);
  const second = await startGuarded(t, { data: first.data });
  assert.deepEqual(second.tokens, first.tokens);
  assert.equal(fs.statSync(file).mode & 0o777, 0o600);
  const other = await startGuarded(t);
  assert.equal(new Set([...Object.values(first.tokens), ...Object.values(other.tokens)]).size, 4);
});

test('replaced tokens stop working at once', async (t) => {
  const server = await startGuarded(t);
  const { stdout } = await server.command('tokens', '--replace');
  assert.equal(await statusOf(server.request('GET', '/runs')), 401);
  assert.equal(await statusOf(exchange(/To view.* (http\S+)/.exec(stdout)[1])), 303);
});

test("tokens that root replaces stay the service's own", { skip: process.getuid() !== 0 }, async () => {
  const [data, service] = [temporaryFolder(), 61234];
  fs.chownSync(data, service, service);
  assert.equal((await loopscope(['tokens', '--replace', '--data', data])).status, 0);
  const { uid, mode } = fs.statSync(path.join(data, 'tokens'));
  assert.deepEqual([uid, mode & 0o777], [service, 0o600]);
});

test('a damaged tokens file lets nobody in', async (t) => {
  const server = await startGuarded(t);
  fs.writeFileSync(path.join(server.data, 'tokens'), 'view \nedit \n');
  const reply = await server.request('GET', '/runs', { headers: bearer('') });
  assert.equal(reply.status, 500);
  assert.match(reply.json.error.message, /tokens --replace/);
});

test('tokens never reach the log', async (t) => {
  const server = await startGuarded(t, { args: ['--auth', '--log', '-'] });
  await exchange(`${server.url}?token=${server.tokens.edit}`);
  await server.get(`/runs?limit=1&%74oken=${server.tokens.view}`);
  await server.stop();
  assert.match(server.output.stderr, /GET \/api\/v1\/runs\?limit=1 200/);
  assert.doesNotMatch(server.output.stderr, /[0-9a-f]{32}/);
});

for (const args of [['--share', '--listen', '0'], ['--listen', '0.0.0.0:0']]) {
  test(`${args.join(' ')} needs tokens, and prints a link for other machines`, async (t) => {
    const server = await withTokens(await startServer(t, { args }));
    const link = new URL(/To view.* (http\S+)/.exec(server.output.stdout)[1]);
    assert.doesNotMatch(link.hostname, /^(0\.0\.0\.0|127\.|localhost)/);
    const asTeammate = { headers: { Host: link.host } };
    assert.equal(await statusOf(exchange(server.url, asTeammate)), 401);
    assert.equal(await statusOf(exchange(server.url + link.search, asTeammate)), 303);
    assert.equal((await server.get('/session')).public_url, `${link.origin}/`);
  });
}
