import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { loopscope, startServer, temporaryFolder } from './harness.js';

const table = (...rows) => ['Name,Module,Time (s),Nb Threads', ...rows].join('\n');
const GCC = table('solve._omp_fn.0,app_gcc,6,4', 'solve._omp_fn.1,app_gcc,2,2', 'load,app_gcc,1,1', 'wait,libgomp.so.1,1,4');
const CLANG = table('solve.omp_outlined,app_clang,12,4', 'read,app_clang,0.5,1', 'spin,libomp.so,2.5,8');
const names = (list) => list.rows.map((row) => row.name);

async function startWithPair(t) {
  const server = await startServer(t);
  const [a] = await server.add('gcc.csv', GCC, { name: 'gcc' });
  const [b] = await server.add('clang.csv', CLANG, { name: 'clang' });
  return { server, a, b, url: `/compare?runs=${a},${b}` };
}

test('two builds pair by source, largest change first, with the answer beside the rows', async (t) => {
  const { server, url } = await startWithPair(t);
  const result = await server.get(`${url}&metrics=threads`);
  assert.deepEqual(result.rows.map((row) => [row.name, row.time_s, row.delta_s[1], row.ratio[1], row.status[1], row.threads]), [
    ['solve', [8, 12], 4, 1.5, null, [null, 4]],
    ['OpenMP runtime', [1, 2.5], 1.5, 2.5, null, [4, 8]],
    ['load', [1, null], -1, null, 'gone', [1, null]],
    ['read', [null, 0.5], 0.5, null, 'new', [null, 1]],
  ]);
  assert.match(result.sentence, /^clang takes 15 s, 50% longer than gcc \(10 s\)\. It loses time in solve \(\+4 s\)/);
  assert.deepEqual([result.runs[0].paired_percent, result.runs[1].verdict, result.noise], [90, 'unsure', 'unknown']);
  assert.deepEqual(result.waterfall.steps.map((step) => step.delta), [4, 1.5, -1, 0.5]);
  assert.equal((await server.get(`${url}&pairing=exact`)).total, 7);
  assert.deepEqual(names(await server.get(`${url}&by=module`)), ['executable', 'OpenMP runtime']);
  assert.deepEqual(names(await server.get(`${url}&by=category`)), ['Application', 'OpenMP']);
});

test('beside a run that lists no such rows, none is new, gone or a cause', async (t) => {
  const { server, a } = await startWithPair(t);
  const [loops] = await server.add('loops.csv', 'Loop id,Source Function,Coverage (%),Time (s)\n7,solve,50,6\n');
  for (const query of [`runs=${a},${loops}`, `runs=${loops},${a}`, `runs=${a},${loops}&by=loop`]) {
    const { rows, waterfall } = await server.get(`/compare?${query}`);
    assert.equal(waterfall, null);
    assert.deepEqual([rows[0].status[1], rows[0].verdict[1], rows[0].within_noise[1]], [null, 'unsure', true]);
  }
});

test('rows are filtered, sorted, paged, located and exported', async (t) => {
  const { server, a, b, url } = await startWithPair(t);
  const list = async (query) => names(await server.get(`${url}&${query}`));
  assert.deepEqual(await list('only=faster'), ['load']);
  assert.deepEqual(await list(`only=faster&baseline=${b}`), ['solve', 'OpenMP runtime', 'read']);
  assert.deepEqual(await list('only=unpaired&sort=-name'), ['read', 'load']);
  assert.deepEqual(await list('module=libomp.so'), ['OpenMP runtime']);
  assert.deepEqual(await list('q=SOL'), ['solve']);
  assert.deepEqual(await list('q=solve._omp_fn.1'), ['solve']);
  assert.deepEqual(await list('sort=time_s&offset=1&limit=3'), ['OpenMP runtime', 'solve', 'load']);
  assert.deepEqual(await list(`sort=-threads:${a}&limit=2`), ['OpenMP runtime', 'load']);
  assert.deepEqual(await list('offset=9'), []);
  const { rows } = await server.get(url);
  assert.equal((await server.get(`${url}&limit=1&locate=${rows[2].key}`)).located, 2);
  const csv = (await server.request('GET', `${url}&format=csv&columns=name,time_s&limit=1`)).text;
  assert.deepEqual(csv.trim().split(/\r?\n/), ['name,time_s gcc,time_s clang', 'solve,8,12']);
});

test('a row opens to its members, and joins and splits are kept and undone', async (t) => {
  const { server, a, b, url } = await startWithPair(t);
  const runs = `runs=${a},${b}`;
  const key = Object.fromEntries((await server.get(url)).rows.map((row) => [row.name, row.key]));
  const solve = await server.get(`/compare/rows/${key.solve}?${runs}`);
  assert.deepEqual(solve.members.map((list) => list.map((member) => member.compared_s)), [[6, 2], [12]]);
  assert.match(solve.reasons[0], /outlined/);

  const post = (json) => server.request('POST', `/compare/joins?${runs}`, { json });
  const join = await post({ action: 'join', rows: [key.load, key.read] });
  assert.deepEqual([join.status, join.json.label], [201, 'load + read']);
  await post({ action: 'split', rows: [key.solve], members: [solve.members[0][1].member] });
  const times = async () => (await server.get(url)).rows.map((row) => row.time_s);
  assert.deepEqual(await times(), [[6, 12], [2, null], [1, 2.5], [1, 0.5]]);
  assert.deepEqual((await server.get('/compare/joins?project=default')).rows.map((row) => row.action), ['join', 'split']);
  assert.equal((await post({ action: 'join', rows: [key['OpenMP runtime']] })).status, 400);

  const [c] = await server.add('gcc.csv', GCC, { project: 'other' });
  const [d] = await server.add('clang.csv', CLANG, { project: 'other' });
  assert.deepEqual((await server.get(`/compare?runs=${c},${d}`)).rows[0].time_s, [8, 12]);
  assert.equal((await server.request('DELETE', `/compare/joins/${join.json.id}`)).status, 200);
  assert.equal((await times()).length, 5);
});

test('a join follows the runs that it is about to other projects, and stays one join', async (t) => {
  const { server, a, b, url } = await startWithPair(t);
  const key = Object.fromEntries((await server.get(url)).rows.map((row) => [row.name, row.key]));
  const json = { action: 'join', rows: [key.load, key.read] };
  const { id } = (await server.request('POST', `/compare/joins?runs=${a},${b}`, { json })).json;
  const [unrelated] = await server.add('c.csv', table('other,tool,1,1'));
  for (const [run, project] of [[a, 'x'], [b, 'x'], [a, 'y'], [b, 'y'], [unrelated, 'z']]) {
    await server.request('PATCH', `/runs/${run}`, { json: { project } });
    const { total, join_count } = await server.get(url);
    assert.deepEqual([total, join_count], [3, 1]);
  }
  assert.equal((await server.get('/compare/joins?project=z')).total, 0);
  await server.request('DELETE', `/compare/joins/${id}`);
  assert.equal((await server.get(url)).total, 4);
});

test('repeats give intervals and verdicts, and grey for noise', async (t) => {
  const server = await startServer(t);
  const column = async (...pairs) => {
    const ids = [];
    for (const [steady, jumpy] of pairs) ids.push(...await server.add('r.csv', table(`steady,app,${steady},1`, `jumpy,app,${jumpy},1`)));
    return ids.join(':');
  };
  const before = await column([10, 1], [10.1, 2], [9.9, 1.5]);
  const after = await column([15, 2.2], [15.1, 1], [14.9, 1.9]);
  const result = await server.get(`/compare?runs=${before},${after}`);
  assert.deepEqual([result.noise, result.runs[1].verdict], ['repeats', 'slower']);
  assert.deepEqual(result.rows.map((row) => [row.verdict[1], row.within_noise[1]]), [['slower', false], ['unsure', true]]);
  assert.ok(Math.abs(result.rows[0].high_s[1] - 5.2267) < 1e-3);
  assert.equal((await server.command('compare', '--fail-if-slower', '5%', before, after)).status, 3);
  assert.equal((await server.command('compare', '--fail-if-slower', '5%', after, before)).status, 0);
});

test('members and metrics of a few rows are read from a large run', async (t) => {
  const server = await startServer(t);
  const filler = Array.from({ length: 100 }, (_, i) => `f${i},app,0.1,1`);
  const [a] = await server.add('a.csv', table(...filler, 'hot,app,2,3', 'hot,app,1,3'));
  const [b] = await server.add('b.csv', table('hot,app,9,5', ...filler));
  const { rows } = await server.get(`/compare?runs=${a},${b}&limit=1&metrics=threads`);
  assert.deepEqual([rows[0].threads, rows[0].threads_delta], [[3, 5], [0, 2]]);
  const { members, loops } = await server.get(`/compare/rows/${rows[0].key}?runs=${a},${b}`);
  assert.deepEqual([members.map((list) => list.map((member) => member.time_s)), loops], [[[2, 1], [9]], []]);
});

test('runs without times are compared by share, and never as seconds', async (t) => {
  const { server, a } = await startWithPair(t);
  const [shares] = await server.add('s.csv', 'Name,Module,Coverage (%)\nsolve,app,50\nload,app,50\n');
  const result = await server.get(`/compare?runs=${a},${shares}`);
  assert.deepEqual([result.unit, result.runs[1].speedup], ['%', null]);
  assert.deepEqual([result.rows[0].name, result.rows[0].delta_s, result.rows[0].delta_coverage], ['load', [null, null], [0, 40]]);
});

test('a renamed run is still compared, and bad requests name their cause', async (t) => {
  const { server, a, b, url } = await startWithPair(t);
  await server.get(url);
  await server.request('PATCH', `/runs/${a}`, { json: { name: 'old' } });
  assert.deepEqual((await server.get(url)).runs.map((run) => [run.name, run.remainder_s]), [['old', 0], ['clang', 0]]);
  for (const [query, cause] of [['', /run ids/], [`runs=${a},`, /run ids/], [`runs=${a}:${a}`, /repeat of itself/],
    [`runs=${a}&baseline=${b}`, /baseline/], [`runs=${a}&by=line`, /by/], [`runs=${a}&sort=x`, /sort/],
    [`runs=${a}&metrics=x`, /no metric/], [`runs=${Array(201).fill(a)}`, /runs per comparison/]]) {
    const reply = await server.request('GET', `/compare?${query}`);
    assert.equal(reply.status, 400, query);
    assert.match(reply.json.error.message, cause);
  }
  assert.equal((await server.request('GET', `/compare/rows/c0?runs=${a}`)).status, 404);
  await server.request('DELETE', `/runs/${b}`);
  assert.match((await server.request('GET', url)).json.error.message, /trash/);
});

test('loops pair in the example recordings, and open side by side', async (t) => {
  const server = await startServer(t, { args: ['--examples'] });
  const { rows } = await server.get('/runs');
  const runs = `runs=${['Original, GCC, 2', 'All fixed, GCC, 2'].map((name) => rows.find((run) => run.name.startsWith(name)).id)}`;
  const loops = await server.get(`/compare?${runs}&by=loop`);
  assert.ok(loops.runs.every((run) => run.paired_percent > 95));
  const { sides } = await server.get(`/compare/rows/${loops.rows[0].key}?${runs}&by=loop`);
  assert.ok(sides.every((side) => side.assembly.length > 0 && side.source.length > 0));
  const [first] = (await server.get(`/compare?${runs}`)).rows;
  assert.equal((await server.get(`/compare/rows/${first.key}?${runs}`)).loops[0].key, loops.rows[0].key);
});

test('the command compares files without storing them, in four formats', async () => {
  const cwd = temporaryFolder();
  writeFileSync(path.join(cwd, 'a.csv'), GCC);
  writeFileSync(path.join(cwd, 'again.csv'), GCC);
  writeFileSync(path.join(cwd, 'b.csv'), `${CLANG}\nx|*y,app_clang,0,1`);
  const compare = (...args) => loopscope(['compare', ...args], { cwd });
  assert.match((await compare('a.csv', 'b.csv')).stdout, /^solve +executable +8\.00 +12\.00 +\+4\.00$/m);
  assert.match((await compare('--format=markdown', 'a.csv', 'b.csv')).stdout, /^\| x\\\|\\\*y +\|/m);
  assert.match((await compare('--format=csv', 'a.csv', 'b.csv')).stdout, /,solve,executable,true,/);
  const json = JSON.parse((await compare('--format=json', '--baseline=2', '--metrics=threads', 'a.csv:again.csv', 'b.csv')).stdout);
  assert.deepEqual([json.rows[0].delta_s, json.runs[0].repeats_s], [[-4, 0], [10, 10]]);

  const status = async (...args) => (await compare(...args)).status;
  assert.equal(await status('--fail-if-slower=49%', 'a.csv', 'b.csv'), 3);
  assert.equal(await status('--fail-if-slower=50', 'a.csv', 'b.csv'), 0);
  assert.equal(await status('--fail-if-slower=much', 'a.csv', 'b.csv'), 2);
  assert.equal(await status('--fail-if-slower= ', 'a.csv', 'b.csv'), 2);
  assert.match((await compare('a.csv:a.csv', 'b.csv')).stderr, /cannot be a repeat of itself/);
  assert.equal(await status('a.csv'), 2);
  assert.equal(await status('a.csv', 'missing.csv'), 1);
});
