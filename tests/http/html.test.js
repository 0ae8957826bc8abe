// What a saved HTML file holds. tests/browser/saved.test.js opens it.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { gunzipSync } from 'node:zlib';
import { loopscope, startServer, temporaryFolder } from './harness.js';
import { bearer, withTokens } from './samples.js';
import { TIDE } from './stacks-run.js';

function unpack(html) {
  const { files, ...saved } = JSON.parse(gunzipSync(Buffer.from(html.match(/type="text\/plain">([^<]*)/)[1], 'base64')));
  assert.ok(files['js/main.js']);
  return saved;
}

const replyTo = ({ replies }, start) => Object.entries(replies).find(([address]) => address.startsWith(start))[1];

test('a file without source has no line of source or assembly', async (t) => {
  const server = await startServer(t, { args: ['--examples'] });
  const [stacks] = await server.add('tide.json', TIDE);
  const { rows } = await server.get('/runs');
  const [id, other] = rows.filter((run) => run.tool === 'perf').map((run) => run.id);
  for (const route of [`/runs/${id}/html?`, `/runs/${stacks}/html?`, ...[`${id},${other}`, `${stacks},${stacks}`].map((runs) => `/compare/html?runs=${runs}&`)]) {
    const [whole, bare] = await Promise.all([1, 0].map(async (source) => unpack((await server.request('GET', `${route}source=${source}`)).text)));
    const lines = new Set();
    JSON.stringify(whole, (_, value) => (value?.line !== undefined && value.text?.trim().length > 12 && lines.add(value.text.trim()), value));
    assert.ok(lines.size > 0, route);
    const text = JSON.stringify(bare);
    assert.deepEqual([...lines].filter((line) => text.includes(JSON.stringify(line).slice(1, -1))), [], route);
    assert.ok(bare.left_out.includes('Source code and assembly.'));
  }
  for (const [route, status] of [['/runs/999/html', 404], [`/compare/html?runs=${id},999`, 404], ['/compare/html?runs=x', 400]])
    assert.equal((await server.request('GET', route)).status, status, route);
});

test('a file holds no token', async (t) => {
  const server = await withTokens(await startServer(t, { args: ['--auth', '--examples'] }));
  const token = server.tokens.view;
  server.headers = bearer(token);
  const { text } = await server.request('GET', `/compare/html?runs=1,2&token=${token}`);
  assert.doesNotMatch(text + JSON.stringify(unpack(text)), new RegExp(`${token}|token`));
});

test('report and compare write it, from stored runs and from files, and store nothing', async () => {
  const [cwd, scratch] = [temporaryFolder(), temporaryFolder()];
  for (const [name, time] of [['a', 4], ['again', 4.1], ['b', 6]]) fs.writeFileSync(path.join(cwd, `${name}.csv`), `Name,Time (s)\nsolve,${time}\n`);
  const run = (command, ...args) => loopscope([command, '--data', 'data', ...args], { cwd, env: { TMPDIR: scratch } });
  const save = async (command, ...args) => {
    const { stderr, status } = await run(command, '--format', 'html', '-o', 'sent.html', ...args);
    return { status, stderr, ...unpack(fs.readFileSync(path.join(cwd, 'sent.html'), 'utf8')) };
  };
  await run('import', 'b.csv');
  assert.equal(replyTo(await save('report', '1'), '/runs/1/tree').rows[0].time_s, 6);
  assert.equal(replyTo(await save('report', 'a.csv'), '/runs/1/tree').rows[0].time_s, 4);
  const compared = await save('compare', '--baseline=2', '--margin=7.5', '1', 'a.csv:again.csv');
  const { rows, baseline, margin } = replyTo(compared, '/compare?by=function');
  assert.deepEqual([rows[0].time_s, baseline, margin], [[6, 4.05], 1, 7.5]);
  assert.equal((await save('compare', '--fail-if-slower=5', 'a.csv', 'b.csv')).status, 3);
  assert.deepEqual(fs.readdirSync(scratch), []);
  assert.doesNotMatch((await run('list')).stdout, /again/);
  assert.match((await run('report', '-o', 'x.html', '1')).stderr, /-o needs --format html/);
  assert.equal((await run('report', '--format=html', '-o', 'no/such/x.html', '1')).status, 1);
});
