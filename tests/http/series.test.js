import assert from 'node:assert/strict';
import { test } from 'node:test';
import { startServer } from './harness.js';
import { clusterRun, nightlyRuns, plainTable, scalingRuns } from './series-runs.js';
import { runWithStacks } from './stacks-run.js';

const rounded = (value) => (typeof value === 'number' ? Math.round(value * 100) / 100 : value);
const pick = (rows, ...keys) => rows.map((row) => keys.map((key) => rounded(row[key])));

async function assertRefused(server, path, status, message) {
  const reply = await server.request('GET', path);
  assert.equal(reply.status, status, path);
  assert.match(reply.json.error.message, message);
}

test('threads', async (t) => {
  const server = await startServer(t);
  const [id] = await server.add('cluster.json', clusterRun(32, 21));

  await t.test('the straggler and its cause are found at each level', async () => {
    for (const [by, name, total, working] of [
      ['thread', 'rank 5, thread 121', 32, 15],
      ['rank', 'rank 5', 8, 11.25],
      ['node', 'node1', 2, 10.31],
    ]) {
      const reply = await server.get(`/runs/${id}/threads?by=${by}`);
      assert.deepEqual([reply.total, ...pick([reply.busiest], 'name', 'working_s')], [total, [name, working]]);
      assert.equal(reply.has_straggler, by !== 'node');
    }
    const heat = await server.get(`/runs/${id}/heat?by=rank&q=pack`);
    const { threads, thread_axis: axis } = await server.get(`/runs/${id}/rows/${heat.rows[0].key}`);
    assert.deepEqual([axis, threads[21].tick, threads[21].label], ['Rank/thread', '5/121', 'rank 5, thread 121']);
    assert.deepEqual(heat.rows[0].times_s, [2, 2, 2, 2, 2, 3.25, 2, 2]);
    assert.deepEqual([heat.total, heat.cause.name, heat.columns[5]], [1, 'pack', 'rank 5']);
    assert.match((await server.request('GET', `/runs/${id}/heat?by=node&format=csv`)).text, /times_s node1/);
  });

  await t.test('a run without threads gives empty lists', async () => {
    const [plain] = await server.add('plain.csv', plainTable(3));
    assert.deepEqual(pick([await server.get(`/runs/${plain}/threads`)], 'total', 'busiest'), [[0, null]]);
    assert.deepEqual((await server.get(`/runs/${plain}/heat`)).rows, []);
    await assertRefused(server, `/runs/${id}/threads?by=core`, 400, /rank/);
  });
});

test('scaling', async (t) => {
  const server = await startServer(t);
  const ids = await server.add('scaling.json', scalingRuns([8, 1, 2]));

  await t.test('the losses add up to the time over the ideal, and serial work counts in full', async () => {
    const { points, rows } = await server.get(`/scaling?runs=${ids}`);
    assert.deepEqual(pick(points, 'threads', 'time_s', 'speedup', 'efficiency'), [
      [1, 44, 1, 100],
      [2, 24, 1.83, 91.67],
      [8, 12, 3.67, 45.83],
    ]);
    assert.deepEqual(pick(rows.slice(0, 2), 'name', 'lost_s', 'serial_s', 'imbalance_s'), [
      ['setup', 3.5, 4, 3.5],
      ['stream', 3, 0, 0],
    ]);
    assert.equal(rounded(rows.reduce((sum, row) => sum + row.lost_s, 0)), 12 - 44 / 8);
    assert.deepEqual(rows.find(({ name }) => name === 'solve').times_s, [32, 16, 4]);
    assert.equal((await server.get(`/scaling?runs=${ids}&focus=${ids[2]}`)).rows[0].lost_s, 2);
    assert.equal((await server.get(`/scaling?runs=${ids}&basis=share`)).rows[0].name, 'OpenMP runtime');
  });

  await t.test('runs without counts are left out until they are given', async () => {
    const plain = [...(await server.add('a.csv', plainTable(8))), ...(await server.add('b.csv', plainTable(4)))];
    const unknown = await server.get(`/scaling?runs=${plain}`);
    assert.deepEqual([unknown.points, unknown.focus, unknown.left_out[1].lacks], [[], null, 'threads']);
    assert.equal((await server.get(`/scaling?runs=${plain}&threads=1,4`)).points[1].efficiency, 50);
  });

  await t.test('bad parameters are named', async () => {
    await assertRefused(server, '/scaling', 400, /runs=/);
    await assertRefused(server, `/scaling?runs=${ids[0]},${ids[0]}`, 400, /twice/);
    await assertRefused(server, `/scaling?runs=${ids}&threads=1,2`, 400, /each run/);
    await assertRefused(server, `/scaling?runs=${ids}&threads=1,0,2`, 400, /from 1/);
    await assertRefused(server, `/scaling?runs=${ids}&focus=${ids[1]}`, 400, /more threads/);
    await assertRefused(server, `/scaling?runs=${ids}&by=module`, 400, /function or loop/);
    await assertRefused(server, '/scaling?runs=999', 404, /999/);
  });
});

test('history follows one function of a runtime, and not all of it', async (t) => {
  const server = await startServer(t);
  const functions = (day) => [['MPI_Bcast', day < 3 ? 1 : 2], ['MPI_Wait', day < 3 ? 7 : 6]]
    .map(([name, time_s]) => ({ name, module: 'libmpi.so.40', time_s }));
  const [id] = await server.add('nights.json', nightlyRuns(Array(6).fill(6), (day) => ({ functions: functions(day) })));
  const { key } = (await server.get(`/runs/${id}/functions?q=Bcast`)).rows[0];
  const history = await server.get(`/history?project=default&function=${id}:${key}&sort=date&basis=auto`);
  assert.deepEqual(pick(history.rows, 'time_s').flat(), [1, 1, 1, 2, 2, 2]);
  assert.deepEqual([history.function.name, history.function.basis, history.rows[3].step], ['MPI_Bcast', 'share', 'slower']);
});

test('history and search', async (t) => {
  const server = await startServer(t);
  const times = Array.from({ length: 230 }, (_, day) => (day < 100 ? 8 : 12));
  const fields = (day) => ({ compiler: day < 100 ? 'gcc 13' : 'gcc 14', ...(day === 7 && { branch: 'try' }) });
  const ids = await server.add('nights.json', nightlyRuns(times, fields), { project: 'tide' });
  const history = (query = '') => server.get(`/history?project=tide&${query}`);

  await t.test('runs come latest first, with the one step and what changed there', async () => {
    const { rows, total, limit, offset, branches } = await history();
    assert.deepEqual([total, limit, offset, rows[0].name, branches], [230, 200, 0, 'night 230', ['main', 'try']]);
    const steps = rows.filter((row) => row.step);
    assert.deepEqual(pick(steps, 'commit_id', 'step', 'change_percent', 'previous', 'differs_in'), [
      ['c101', 'slower', 40, ids[99], 'compiler'],
    ]);
  });

  await t.test('a page has the rows of the whole, from either end', async () => {
    const { rows } = await history('limit=230');
    for (const offset of [0, 128, 129, 130, 229, 500]) {
      assert.deepEqual((await history(`limit=2&offset=${offset}`)).rows, rows.slice(offset, offset + 2));
      const oldest = await history(`limit=2&offset=${offset}&sort=date`);
      assert.deepEqual(oldest.rows, [...rows].reverse().slice(offset, offset + 2));
    }
  });

  await t.test('a branch has its own run before', async () => {
    const { rows } = await history('branch=main&sort=date&offset=7&limit=1');
    assert.deepEqual(pick(rows, 'name', 'previous'), [['night 9', ids[6]]]);
  });

  await t.test('search gathers a function’s symbols, and history follows them through every run', async () => {
    const found = await server.get('/search?q=FLUX');
    assert.deepEqual(pick(found.rows, 'source', 'runs', 'run', 'time_s'), [['flux', 230, ids[229], 12]]);
    const [{ run, key, function: flux }] = found.rows;
    assert.equal((await server.get(`/runs/${run}/rows/${key}`)).row.name, 'flux_._omp_fn.0');
    assert.equal((await server.get(`/search?q=flux&by=run&function=${flux}`)).total, 230);
    assert.equal((await server.get('/search?q=flux&project=other')).total, 0);
    assert.equal((await server.get('/search?q=%25')).total, 0);
    const followed = await history(`function=${run}:${key}&sort=date&limit=230`);
    assert.deepEqual(pick(followed.rows, 'time_s').flat(), times);
    assert.equal(followed.function.name, 'flux');
  });

  await t.test('a run without a date stands at its import, and one in the trash nowhere', async () => {
    await server.add(
      'old.json',
      nightlyRuns([8], () => ({ date: '2001-01-01T00:00:00Z' })),
      { project: 'two' },
    );
    const [undated] = await server.add('plain.csv', plainTable(3), { project: 'two' });
    const [{ run, key }] = (await server.get('/search?q=flux&project=two')).rows;
    const { rows } = await server.get(`/history?project=two&function=${run}:${key}`);
    assert.deepEqual(pick(rows, 'dated', 'time_s').flat(), [false, 0, true, 8]);
    await server.request('DELETE', `/runs/${undated}`);
    assert.equal((await server.get('/history?project=two')).total, 1);
    assert.equal((await server.get('/search?q=solve')).total, 0);
  });

  await t.test('bad parameters are named', async () => {
    await assertRefused(server, '/history', 400, /project/);
    await assertRefused(server, '/history?project=tide&sort=name', 400, /date/);
    await assertRefused(server, '/history?project=tide&function=flux', 400, /RUN:KEY/);
    await assertRefused(server, `/history?project=tide&function=${ids[0]}:f0`, 404, /no function/);
    await assertRefused(server, '/search', 400, /q=/);
  });
});

/** `flux` is inlined, and one thread has `serial` seconds of it. `main` is the only symbol. */
const inlinedRun = (threads, serial, day) => runWithStacks([
  ['main:5 +step:21 +flux:31', serial, 0],
  ...Array.from({ length: threads }, (_, thread) => ['main:5 +step:22', 4 / threads, thread]),
], { name: `${threads} threads`, date: `2026-01-0${day}`, thread_list: Array.from({ length: threads }, (_, at) => ({ name: `${at}` })) });

test('scaling and history follow a function that was inlined', async (t) => {
  const server = await startServer(t);
  const [one] = await server.add('a.json', inlinedRun(1, 2, 1));
  const [four] = await server.add('b.json', inlinedRun(4, 3, 2));
  await server.add('c.csv', 'name,time\nflux,9\n');
  const { rows: losses } = await server.get(`/scaling?runs=${one},${four}`);
  assert.deepEqual(pick(losses.slice(0, 1), 'name', 'lost_s', 'cause'), [['flux', 2.5, 'serial']]);

  const { rows } = await server.get(`/history?project=default&basis=longest&function=${one}:${losses[0].row.key}`);
  assert.deepEqual(rows.map((row) => row.time_s).sort(), [2, 3, null].sort());
});
