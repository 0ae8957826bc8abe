// What call stacks add to a comparison: one tree for two runs, a row's callers and lines, and causes in the sentence.
import assert from 'node:assert/strict';
import test from 'node:test';
import { fixture, startServer } from './harness.js';
import { AFTER_EDIT, BEFORE_EDIT, TIDE, runWithStacks } from './stacks-run.js';

const rounded = (value) => value && Math.round(value * 1000) / 1000;
const pairOf = ({ before, after }) => [rounded(before), rounded(after)];

async function compared(t, ...files) {
  const server = await startServer(t);
  for (const [at, file] of files.entries()) await server.add(`${at}.json`, file);
  const row = async (name, query = 'runs=1,2') =>
    server.get(`/compare/rows/${(await server.get(`/compare?${query}`)).rows.find((each) => each.name === name).key}?${query}`);
  return { server, row };
}

function pathsOf({ nodes }) {
  const pathTo = (node) => (node.parent === null ? '' : `${pathTo(nodes[node.parent])}/${node.label}`);
  return Object.fromEntries(nodes.map((node) => [pathTo(node), pairOf(node)]));
}

test('two call trees are one, with what is new and what is gone, and any node can be the root', async (t) => {
  const { server } = await compared(t, BEFORE_EDIT, AFTER_EDIT);
  const tree = await server.get('/compare/calls?runs=1,2');
  assert.deepEqual(pathsOf(tree), {
    '': [8, 11.5], '/main': [8, 11.5], '/main/step': [5, 5.5], '/main/step/check': [1, 0], '/main/step/damp': [0, 1.5],
    '/main/halo': [1, 4], '/main/halo/memcpy': [1, 4], '/main/save': [2, 2], '/main/save/memcpy': [2, 2],
  });
  assert.deepEqual(tree.nodes.filter((node) => node.within_noise).map((node) => node.label), ['save', 'memcpy']);
  for (const node of tree.nodes)
    assert.deepEqual(pairOf((await server.get(`/compare/calls?runs=1,2&root=${node.id}`)).nodes[0]), pairOf(node), node.label);
  const halo = tree.nodes.find((node) => node.label === 'halo');
  assert.equal((await server.get(`/compare/rows/${halo.row}?runs=1,2`)).name, 'halo');
  assert.deepEqual(pathsOf(await server.get('/compare/calls?runs=1,2&baseline=2'))['/main/halo'], [4, 1]);
  assert.deepEqual(pathsOf(await server.get('/compare/calls?runs=1,2&direction=up'))['/memcpy/halo'], [1, 4]);
});

test('repeats are averaged, and the longest thread is taken alone', async (t) => {
  const { server, row } = await compared(t, BEFORE_EDIT, AFTER_EDIT, AFTER_EDIT.replace('"after"', '"again"').replace(' -1 3"', ' -1 5"'), TIDE);
  assert.deepEqual(pathsOf(await server.get('/compare/calls?runs=1,2:3'))['/main/halo'], [1, 5]);
  assert.deepEqual(pairOf((await row('memcpy', 'runs=1,2:3')).callers[0]), [1, 5]);
  const longest = pathsOf(await server.get('/compare/calls?runs=4,4&basis=longest'));
  assert.deepEqual([longest['/main/halo'], longest['/main/walk']], [[1.5, 1.5], undefined]);
});

test('runs without call paths have no compared tree, and say so', async (t) => {
  const { server, row } = await compared(t, BEFORE_EDIT);
  await server.add('flat.csv', 'Name,Time (s)\nstep,3\n');
  assert.equal((await server.get('/compare?runs=1,2')).has_call_paths, false);
  for (const runs of ['1,2', '1']) assert.match((await server.request('GET', `/compare/calls?runs=${runs}`)).json.error.message, /call stacks/);
  const { callers, lines } = await row('step');
  assert.deepEqual([callers, lines], [[], []]);
});

test('a library’s change is traced to the caller that it came from', async (t) => {
  const { server, row } = await compared(t, BEFORE_EDIT, AFTER_EDIT);
  assert.match((await server.get('/compare?runs=1,2')).sentence, /loses time in memcpy \(\+3 s, from halo\)/);
  assert.match((await server.get('/compare?runs=1,2&functions=symbol')).sentence, /memcpy \(\+3 s, from halo\)/);
  const byCaller = ({ callers }) => callers.map((caller) => [caller.label, ...pairOf(caller)]);
  assert.deepEqual(byCaller(await row('memcpy')), [['halo', 1, 4], ['save', 2, 2]]);
  assert.deepEqual(byCaller(await row('memcpy', 'runs=1,2&functions=symbol')), [['halo', 1, 4], ['save', 2, 2]]);
  assert.deepEqual(byCaller(await row('step')), [['main', 4, 4]]);
  assert.deepEqual(byCaller(await row('step', 'runs=1,2&time=total')), [['main', 5, 5.5]]);
});

test('no caller is blamed for a change that several share, and recursion counts once', async (t) => {
  const run = (name, seconds) => runWithStacks([
    ['main:5 halo:41 libc.so.6!memcpy', seconds], ['main:6 save:51 libc.so.6!memcpy', seconds], ['main:7 walk:61 walk:61 walk:62', 1],
  ], { name });
  const { server, row } = await compared(t, run('a', 1), run('b', 2));
  assert.match((await server.get('/compare?runs=1,2')).sentence, /memcpy \(\+2 s\)\.$/);
  assert.deepEqual((await row('walk', 'runs=1,2&time=total')).callers.map(pairOf), [[1, 1]]);
});

test('a function’s lines follow it through an edit, which is marked', async (t) => {
  const { row } = await compared(t, BEFORE_EDIT, AFTER_EDIT);
  const { lines } = await row('halo', 'runs=1,2&time=total');
  assert.deepEqual(lines.map((line) => [line.line_before, line.line_after, line.text, ...pairOf(line)]), [
    [40, 42, 'void halo(void) {', 0, 0],
    [41, 43, 'memcpy(edge, u, n);', 1, 1],
    [42, null, 'log_it();', 0, null],
    [null, 44, 'memcpy(spare, u, n);', null, 3],
    [43, 45, '}', 0, 0],
  ]);
});

test('many small rows of one category are named together, unless one of them is the change', async (t) => {
  const kernel = (seconds) => seconds.map((each, at) => [`main:5 grow:31 [kernel.kallsyms]!fault${at}`, each]);
  const run = (name, seconds, step) => runWithStacks([['main:6 step:21', step], ...kernel(seconds)], { name });
  const { server } = await compared(t, run('a', Array(10).fill(0.5), 4), run('b', Array(10).fill(0.1), 5), run('c', [6, ...Array(9).fill(0.6)], 4));
  const { sentence, waterfall } = await server.get('/compare?runs=1,2');
  assert.match(sentence, /saves time in 10 kernel functions \(−4 s, from grow\), and loses time in step \(\+1 s\)\.$/);
  const steps = waterfall.steps.filter((step) => !step.negligible);
  assert.deepEqual(steps.map((step) => [step.label, rounded(step.delta)]), [['10 kernel functions', -4], ['step', 1]]);
  assert.match((await server.get('/compare?runs=1,3')).sentence, /loses time in fault0 \(\+5\.5 s, from grow\)\.$/);
});

test('callers add up to their row, whether a tool keeps stacks, counts calls, or both', async (t) => {
  const server = await startServer(t);
  for (const name of ['heat.cubex', 'recursive.callgrind', 'script.folded']) {
    const [id] = await server.add(name, fixture(`formats/${name}`));
    const query = `runs=${id},${id}&time=total`;
    const { rows } = await server.get(`/compare?${query}`);
    const opened = await Promise.all(rows.map(({ key }) => server.get(`/compare/rows/${key}?${query}`)));
    const called = opened.filter(({ callers }) => callers.length);
    assert.ok(called.length > 0, name);
    for (const { name: callee, callers, amount, time_s: time } of called)
      assert.equal(rounded(callers.reduce((sum, { after }) => sum + after, 0)), rounded((amount ?? time)[1]), `${name}: ${callee}`);
  }
});
