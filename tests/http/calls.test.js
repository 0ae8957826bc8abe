import assert from 'node:assert/strict';
import test from 'node:test';
import { startServer } from './harness.js';
import { runWithStacks, TIDE } from './stacks-run.js';

async function serverWith(t, file) {
  const server = await startServer(t);
  const [id] = await server.add('run.loopscope.json', file);
  return { server, id, get: (route) => server.get(`/runs/${id}${route}`) };
}

/** Each node as "outer>inner TOTAL". */
function outline({ nodes }) {
  const pathOf = (node) => (node.parent ? `${pathOf(nodes[node.parent])}>${node.label}` : node.label);
  return nodes.slice(1).map((node) => `${pathOf(node)} ${node.total_coverage}`);
}

test('source functions have own and total time, and recursion counts once', async (t) => {
  const { get } = await serverWith(t, TIDE);
  const { rows } = await get('/functions?by=source&sort=-total_coverage');
  assert.deepEqual(rows.map((row) => [row.name, row.coverage, row.total_coverage]), [
    ['main', 0, 95], ['flux', 55, 55], ['step', 15, 45], ['walk', 10, 30], ['memcpy', 20, 20], ['halo', 0, 15], ['save', 0, 5],
  ]);
  assert.deepEqual([rows[1].max_time_s, rows[1].threads, rows[0].total_time_s], [3, 2, 5.7]);
  assert.equal((await get('')).cut_stacks_percent, 5);
  assert.deepEqual((await get('/functions')).rows.map((row) => row.name), ['main', 'flux', 'memcpy', 'walk']);

  const [[loop], [bySymbol]] = [(await get('/loops?by=source')).rows, (await get('/loops')).rows];
  assert.deepEqual([loop.key, loop.name, loop.self_coverage, loop.total_coverage], [bySymbol.key, 'step', 15, 45]);
});

test('the call tree goes down and up, by thread and with loops', async (t) => {
  const { get } = await serverWith(t, TIDE);
  assert.deepEqual(outline(await get('/calls?min_percent=12')), [
    'main 95', 'main>step 45', 'main>walk 30', 'main>halo 15', 'main>step>flux 30', 'main>walk>walk 30',
    'main>halo>memcpy 15', 'main>walk>walk>flux 20',
  ]);
  assert.deepEqual(outline(await get('/calls?thread=0&loops=1')).filter((line) => line.includes('step>')), [
    'main>step>loop at tide.c:20-22 75', 'main>step>loop at tide.c:20-22>flux 50',
    'main>step>loop at tide.c:20-22>at 8.333333333',
  ]);
  const up = await get('/calls?direction=up&depth=2');
  assert.deepEqual(outline(up).filter((line) => /^(flux|memcpy)/.test(line)), [
    'flux 55', 'memcpy 20', 'flux>step 30', 'flux>walk 20', 'flux>[unknown callers] 5', 'memcpy>halo 15', 'memcpy>save 5',
  ]);
  assert.equal((await get('/calls?q=WALK')).matched_coverage, 30);
});

test('every node can be the root, and has the same figures there', async (t) => {
  const { server, id, get } = await serverWith(t, TIDE);
  for (const view of ['direction=down&loops=1', 'direction=up', 'direction=up&loops=1&thread=1']) {
    for (const node of (await get(`/calls?${view}`)).nodes) {
      const { nodes: [root], path } = await get(`/calls?${view}&root=${node.id}`);
      assert.deepEqual([{ ...root, parent: node.parent }, path.length], [node, node.depth]);
    }
  }
  for (const root of ['ffffff', 'x', '2.1']) {
    assert.equal((await server.request('GET', `/runs/${id}/calls?root=${root}`)).status, 404, root);
  }
});

test('a function has callers, callees and lines that add up to its total', async (t) => {
  const { get } = await serverWith(t, TIDE);
  const { rows } = await get('/functions?by=source');
  const callsOf = (name) => get(`/calls/${rows.find((row) => row.name === name).key}`);
  const brief = (list) => list.map((call) => `${call.label}:${call.line} ${call.total_coverage}`);
  assert.deepEqual(brief((await callsOf('flux')).callers), ['step:21 30', 'walk:63 20', '[unknown callers]:null 5']);

  const walk = await callsOf('walk');
  assert.deepEqual([walk.recursive, brief(walk.callers), brief(walk.callees)], [true, ['main:8 30'], ['flux:63 20']]);
  assert.deepEqual((await callsOf('step')).lines.map((line) => [line.line, line.text, line.coverage, line.total_coverage]), [
    [20, 'for (i = 0; i < n; i++) {', 0, 0], [21, '  f = flux(i);', 0, 30], [22, '  u.at(i) += f;', 15, 15], [23, '}', 0, 0],
  ]);
});

test('stacks export as folded lines, and survive the run file and a reimport', async (t) => {
  const { server, id } = await serverWith(t, TIDE);
  const folded = async (run) => (await server.request('GET', `/runs/${run}/export?format=folded`)).text;
  const expected = [
    'main;step 1000000', 'main;step;flux 3000000', 'main;step;at;data 500000', 'main;halo;memcpy 1500000',
    'main;save;memcpy 500000', 'main;walk;walk;walk 1000000', 'main;walk;walk;flux 2000000', '[unknown callers];flux 500000', '',
  ].join('\n');
  assert.equal(await folded(id), expected);

  const exported = (await server.request('GET', `/runs/${id}/export`)).text;
  const [copy] = await server.add('copy.loopscope.json', exported);
  assert.equal((await server.request('GET', `/runs/${copy}/export`)).text, exported);
  assert.equal((await server.command('reimport', String(id))).status, 0);
  assert.equal(await folded(id), expected);
});

test('stacks alone give a run its symbols, and 20,000 levels of recursion count once', async (t) => {
  const { get } = await serverWith(t, runWithStacks([[`main:1 ${'walk:2 '.repeat(20000)}+leaf:3`, 3], ['main:1 walk:4', 1]]));
  assert.deepEqual((await get('/functions')).rows.map((row) => [row.name, row.time_s]), [['walk', 4]]);
  assert.deepEqual((await get('/functions?by=source')).rows.map((row) => [row.name, row.total_coverage]),
    [['leaf', 75], ['walk', 100], ['main', 100]]);
  const { nodes } = await get('/calls');
  assert.deepEqual([nodes.length, nodes.at(-1).has_more], [201, true]);
});

test('stacks that refer to nothing are refused, and a run without stacks says so', async (t) => {
  const server = await startServer(t);
  const faults = [
    { nodes: ['0 99'] }, { nodes: ['7 0'] }, { nodes: ['0'] }, { values: ['0 -1 1'] }, { values: ['1 4 1'] },
    { values: ['1 -1 1e300'] }, { sites: [{ source_function: 5 }] }, { sites: [{ source_function: 0, loop: 2 }] },
    { calls: [{ site: 0, callee: 9, value: 1 }] },
  ];
  for (const fault of faults) {
    const file = JSON.parse(runWithStacks([['main:1', 1]]));
    Object.assign(file.runs[0].call_stacks, fault);
    assert.equal((await server.upload({ 'a.loopscope.json': JSON.stringify(file) })).status, 422, JSON.stringify(fault));
  }
  const [id] = await server.add('flat.csv', 'name,coverage\nsolve,100\n');
  for (const route of ['calls', 'functions?by=source', 'export?format=folded']) {
    const reply = await server.request('GET', `/runs/${id}/${route}`);
    assert.deepEqual([reply.status, /no call stacks/.test(reply.text)], [404, true]);
  }
});

test('the list of loops names and searches the function that each was written in', async (t) => {
  const { get } = await serverWith(t, TIDE);
  const { rows, labels } = await get('/loops?q=step&labels=1');
  assert.deepEqual(rows.map((row) => [row.name, row.source_function, row.self_coverage]), [['main', 'step', 45]]);
  assert.deepEqual(labels, ['step, tide.c:20-22']);
  assert.deepEqual([(await get('/loops?q=main')).total, (await get('/loops?q=walk')).total], [1, 0]);
  assert.deepEqual((await get('/functions?labels=1&offset=1&limit=2')).labels, ['flux', 'memcpy']);
});

test('a loop is told to inline what it calls two deep, but not a deeper tree of calls', async (t) => {
  const evidence = { path_percent: 100, calls: 1, call_percent: 80, callee: 'section', streams: [] };
  const loops = [{ number: 1, function: 1, nesting: 'known', file: 'tide.c', first_line: 20, last_line: 22, self_coverage: 20, evidence }];
  const functions = [{ id: 1, name: 'main', module: 'tide', coverage: 20 }, { name: 'section', module: 'tide', coverage: 80 }];
  for (const [below, wanted] of [['table:41', [10]], ['table:41 row:51', []]]) {
    const stacks = [['main:21 @1', 2], ['main:21 @1 section:31', 3], [`main:21 @1 section:32 ${below}`, 5]];
    const { get } = await serverWith(t, runWithStacks(stacks, { profiled_s: 10, functions, loops }));
    const { rows: findings } = await get('/findings');
    assert.deepEqual(findings.filter(({ rule }) => rule === 'calls_in_loop').map(({ saving_s }) => saving_s), wanted, below);
  }
});
