// Writes tests/fixtures/version-N, where N is the unreleased version of the database, with the program in build/.
// It needs GCC and perf, on x86-64. Run it after each change to that version's migration or to what runs hold:
//
//   node tests/http/make-stored-fixtures.js
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import zlib from 'node:zlib';
import { ROOT, fixturePath, loopscope, startServer, temporaryFolder } from './harness.js';

/** A release raises this, and its fixtures then stay as they are. */
const LAST_RELEASED = 2;

/** It uses no library, since a recording keeps the code that it sampled. */
const PROGRAM = `double cells[4000];
static inline double blend(double left, double here) { return left / 3 + here; }
__attribute__((noinline)) void relax(void) {
    for (int i = 1; i < 4000; i++)
        cells[i] = blend(cells[i - 1], cells[i] / 2 + 1);
}
__attribute__((force_align_arg_pointer)) void _start(void) {
    for (int step = 0; step < 15000; step++)
        relax();
    __asm__ volatile("syscall" : : "a"(60), "D"(0));
}
`;

const version = fs.readdirSync(path.join(ROOT, 'sql')).length;
assert.ok(version > LAST_RELEASED, `version ${version} is released: add the next migration first`);
const [work, made] = [temporaryFolder(), temporaryFolder()];
const server = await startServer();

async function command(args, env) {
  const { status, stderr } = await loopscope(args, { cwd: work, env: { LOOPSCOPE_DATA: server.data, ...env } });
  assert.equal(status, 0, stderr);
}

async function send(method, route, json) {
  const reply = await server.request(method, route, { json });
  assert.ok(reply.status < 300, reply.text);
}

const save = (name, content) => fs.writeFileSync(path.join(made, `${name}.gz`), zlib.gzipSync(content, { level: 9 }));

// Run 1 is a recording with remarks, and run 2 a job of two ranks.
fs.writeFileSync(path.join(work, 'relax.c'), PROGRAM);
// perf unwinds by the index of frames, which a static link leaves out.
execFileSync('gcc', '-O2 -g -static -nostdlib -Wl,--eh-frame-hdr -fopt-info-vec-all=build.log relax.c -o relax'.split(' '), { cwd: work });
await command(['record', '--no-host', '--remarks', 'build.log', '--', './relax']);
for (const rank of [0, 1]) await command(['record', '--no-host', '-o', 'job/', '--', './relax'], { PMI_RANK: rank, PMI_SIZE: 2 });
await command(['import', 'job']);
for (const id of [1, 2]) assert.equal((await server.get(`/runs/${id}`)).stacks, 'source', `run ${id} has no callers`);
for (const [rank, name] of fs.readdirSync(path.join(work, 'job')).entries()) {
  save(`rank-${rank}.loopscope.json`, fs.readFileSync(path.join(work, 'job', name)));
}

// Runs 3 and 4 have a join, and have moved since. Run 5 is in the trash.
const ids = [];
for (const name of ['load', 'read', 'unwanted']) ids.push(...(await server.add(`${name}.csv`, `Name,Time (s)\n${name},1\n`)));
assert.deepEqual(ids, [3, 4, 5]);
const rows = (await server.get('/compare?runs=3,4')).rows.map((row) => row.key);
await send('POST', '/compare/joins?runs=3,4', { action: 'join', rows });
for (const id of [3, 4]) await send('PATCH', `/runs/${id}`, { project: 'moved', notes: 'kept é', tags: ['a'] });
await send('DELETE', '/runs/5');

// Other units, and calls without stacks.
for (const name of ['recursive.callgrind', 'heap.pprof', 'heat.cubex']) await command(['import', fixturePath(`formats/${name}`)]);

const links = {};
for (const { id, stacks } of (await server.get('/runs')).rows) {
  save(`run-${id}.loopscope.json`, (await server.request('GET', `/runs/${id}/export`)).bytes);
  links[id] = [];
  for (const list of ['functions?', 'loops?', ...(stacks ? ['functions?by=source'] : [])]) {
    const [hottest] = (await server.get(`/runs/${id}/${list}`)).rows;
    if (hottest) links[id].push([list, hottest.key]);
  }
}
fs.writeFileSync(path.join(made, 'links.json'), `${JSON.stringify(links)}\n`);
await command(['backup', 'backup.db']);
save('loopscope.db', fs.readFileSync(path.join(work, 'backup.db')));
await server.stop();

const folder = fixturePath(`version-${version}`);
fs.rmSync(folder, { recursive: true, force: true });
fs.mkdirSync(folder);
for (const name of fs.readdirSync(made)) fs.copyFileSync(path.join(made, name), path.join(folder, name));
console.log(`Wrote ${path.relative(ROOT, folder)}.`);
