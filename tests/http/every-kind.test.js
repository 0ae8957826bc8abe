// Each route with each of its choices, on every kind of run and on unlike pairs of them.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import test from 'node:test';
import { fixture, fixturePath, startServer } from './harness.js';
import { runWithStacks, TIDE } from './stacks-run.js';

const ONE_THREAD = runWithStacks([['main:5 +step:21 +flux:31', 6, 0], ['main:6 halo:41', 3, 0]], { thread_list: [{ name: '1' }] });

async function addEveryKind(server) {
  const formats = fs.readdirSync(fixturePath('formats')).filter((name) => !name.endsWith('.golden'));
  const files = [['one.json', ONE_THREAD], ['tide.json', TIDE], ...formats.map((name) => [name, fixture(`formats/${name}`)])];
  files.push(['plain.csv', 'name,time\nflux,3\nstep,1\n']);
  const ids = [];
  for (const [name, content] of files) ids.push(...await server.add(name, content));
  return ids;
}

async function firstKeys(server, ...lists) {
  const replies = await Promise.all(lists.map((list) => server.request('GET', `${list}&limit=1`)));
  return replies.flatMap((reply) => (reply.status === 200 && reply.json.rows[0]?.key) || []);
}

test('no route fails on any kind of run', async (t) => {
  const server = await startServer(t);
  const ids = await addEveryKind(server);
  const { paths, components } = await server.get('/openapi.json');
  const resolve = (parameter) => components.parameters[parameter.$ref?.split('/').at(-1)] ?? parameter;
  let answered = 0;
  for (const [at, id] of ids.entries()) {
    const runs = `runs=${id},${ids[(at + 1) % ids.length]}`;
    const rowKeys = await firstKeys(server, `/runs/${id}/functions?by=source`, `/runs/${id}/functions?`, `/runs/${id}/loops?`);
    const comparedKeys = await firstKeys(server, `/compare?${runs}`, `/compare?${runs}&by=loop`);
    for (const [path, { get }] of Object.entries(paths).filter(([name, each]) => each.get && !name.endsWith('/html'))) {
      const choices = (get.parameters ?? []).map(resolve).flatMap(({ name, schema }) => (schema.enum ?? []).map((choice) => `${name}=${choice}`));
      const keys = path.startsWith('/compare') ? comparedKeys : rowKeys;
      for (const key of /\{key\}|history/.test(path) ? keys : keys.slice(0, 1)) {
        const address = `${path.replace('{key}', key).replace(/\{\w+\}/, id)}?${runs}&project=default&function=${id}:${key}`;
        for (const choice of ['', ...choices]) {
          const reply = await server.request('GET', `${address}&${choice}`);
          assert.ok(reply.status < 500, `${address}&${choice}: ${reply.text}`);
          answered += reply.status === 200;
        }
      }
    }
  }
  assert.ok(answered > 100 * ids.length, `only ${answered} replies were answers`);
});
