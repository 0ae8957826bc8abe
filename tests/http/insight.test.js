import assert from 'node:assert/strict';
import { test } from 'node:test';
import { runWithStacks, TIDE } from './stacks-run.js';
import { millRun } from './causes-run.js';
import { startServer } from './harness.js';
import { FUNCTIONS_ONLY, SOLVE, addWorkedExample } from './insight-run.js';

const assertNear = (got, wanted) => assert.ok(Math.abs(got - wanted) < 1e-6, `${got}, not ${wanted}`);

test('the insight routes', async (t) => {
  const server = await startServer(t);
  const { id, keys } = await addWorkedExample(server);

  await t.test('findings lead with the serial section, and its loop follows as an alternative', async () => {
    const { rows, cautions } = await server.get(`/runs/${id}/findings`);
    assert.deepEqual(
      rows.map(({ rule, name, saving_s: saving, alternative }) => [rule, name, saving, alternative]),
      [
        ['serial_section', 'setup', 30, false],
        ['scalar_loop', 'setup', 35, true],
        ['narrow_vectors', SOLVE, 25, false],
      ],
    );
    assert.equal(rows[0].statement, 'runs for 40 s on one thread out of 4');
    assert.equal(rows[2].key, keys[2]);
    assert.deepEqual(cautions, []);
    assert.deepEqual((await server.get(`/runs/${id}/overview`)).findings, rows);
    assert.match((await server.request('GET', `/runs/${id}/findings?format=csv`)).text, /serial_section,Serial/);
  });

  await t.test('potential gives totals, curves and the outcome of chosen loops', async () => {
    const potential = await server.get(`/runs/${id}/potential?loops=${keys[3]},lgone&limit=1`);
    const { speedup, loops_to_80: needed, loop_count: loops, curve, chosen } = potential.fully_vectorized;
    assertNear(speedup, 280 / (280 - 100 - 35));
    assert.deepEqual([needed, loops, curve.length], [2, 2, 1]);
    assertNear(chosen.time_s, 87.5);
    assert.deepEqual(
      potential.loops.map((loop) => loop.key),
      [keys[2]],
    );
    assertNear(potential.balanced.time_s, 70);
    const { loops: byThreads } = await server.get(`/runs/${id}/potential?basis=auto`);
    assert.deepEqual(byThreads.map((loop) => loop.saving_s), [35, 25]);
    assert.equal(potential.no_scalar_integer.speedup, 1);
    assert.equal(potential.fp_vectorized.speedup, null);
    assert.equal((await server.get(`/runs/${id}/potential?kind=balanced`)).loops[0].key, keys[3]);
  });

  await t.test('a row comes with its nest, neighbours, threads and details', async () => {
    const page = await server.get(`/runs/${id}/rows/${keys[2]}`);
    assert.deepEqual(
      page.nest.map((entry) => [entry.kind, entry.depth]),
      [
        ['function', 0],
        ['loop', 1],
        ['loop', 2],
      ],
    );
    assert.deepEqual([page.rank, page.count, page.previous, page.next.key], [1, 3, null, keys[1]]);
    assert.deepEqual(
      page.threads.map((thread) => thread.time_s),
      [50, 50, 50, 50],
    );
    assert.match(page.assembly[0].text, /^vdivpd zmm0/);
    assert.equal(page.gains.fully_vectorized.thread_saving_s, 25);
    const owner = await server.get(`/runs/${id}/rows/${page.nest[0].key}`);
    assert.deepEqual([owner.findings.map((finding) => finding.rule), owner.source], [['narrow_vectors'], []]);
  });

  await t.test('the icicle zooms', async () => {
    const { path, root } = await server.get(`/runs/${id}/icicle?focus=${keys[1]}`);
    assert.deepEqual(
      path.map((node) => node.kind),
      ['run', 'module', 'function'],
    );
    assert.equal(root.children[0].id, keys[2]);
  });

  await t.test('a run of functions alone says what it lacks, and has no speedups', async () => {
    const [plain] = await server.add('plain.csv', FUNCTIONS_ONLY);
    const overview = await server.get(`/runs/${plain}/overview`);
    assert.equal(overview.missing[0].what, 'loops');
    assert.equal(overview.cautions[0].rule, 'short_run');
    assert.equal(overview.potential.fully_vectorized.speedup, null);
    assert.equal(overview.hottest_function.name, 'flux');
  });

  await t.test('what does not exist or make sense is refused', async () => {
    const status = async (path) => (await server.request('GET', path)).status;
    for (const path of ['/runs/99/overview', `/runs/${id}/rows/l0`, `/runs/${id}/icicle?focus=m:absent`])
      assert.equal(await status(path), 404, path);
    for (const query of ['kind=faster', 'limit=-1']) assert.equal(await status(`/runs/${id}/potential?${query}`), 400);
  });
});

test('findings name the line that the time comes from', async (t) => {
  const server = await startServer(t);
  const [id] = await server.add('stacks.json', runWithStacks([
    ['main:5 halo_pack:88 ~+copy:700 libc.so.6!__memmove_avx_unaligned_erms', 18],
    ['main:6 save:51 libc.so.6!memcpy', 2],
    ['main:7 norm:30 libmpi_mpifh.so.40!ompi_allreduce_f libfoo.so!poll libopen-pal.so.40!opal_progress', 21],
    ['main:8 halo:40 libmpi.so.40!PMPI_Wait libopen-pal.so.40!opal_progress', 6],
    ['? libopen-pal.so.40!opal_progress', 3],
    ['main:9 fill:12 libc.so.6!memset [kernel.kallsyms]!asm_exc_page_fault [kernel.kallsyms]!clear_page_erms', 10],
    ['main:10 solve:60', 40],
  ], { categories: { Application: 40, MPI: 30, String: 20, System: 10 } }, { halo_pack: { line: 87, text_line: 87, text: '{\n  memcpy(to, from, n);' } }));
  const { rows } = await server.get(`/runs/${id}/findings`);
  assert.deepEqual(rows.map((row) => `${row.subject} ${row.statement}`), [
    'MPI takes 30% of the run, 70% of it in MPI_Allreduce from norm, tide.c:30',
    'memcpy takes 20% of the run, 90% of it from halo_pack, tide.c:88',
    'System takes 10% of the run, all of it in page faults from fill, tide.c:12',
  ]);
  assert.match((await server.get(`/runs/${id}/overview`)).sentence, /^Start here: MPI takes 30% of the run \(30 s of the 100 s\), 70% of it in MPI_Allreduce from norm, tide.c:30\./);
  assert.deepEqual(rows[0].origins.map(({ call, line, percent }) => [call, line, percent]), [
    ['MPI_Allreduce', 30, 70], ['MPI_Wait', 40, 20],
  ]);
  assert.equal((await server.get(`/runs/${id}/rows/${rows[1].origins[0].key}`)).row.name, 'halo_pack');
});

test('time in starting or ending MPI is not put down to messages', async (t) => {
  const server = await startServer(t);
  const stacks = [['main:9 libmpi.so.40!ompi_mpi_finalize', 30], ['main:5 solve:60', 70]];
  const [id] = await server.add('tide.json', runWithStacks(stacks, { categories: { Application: 70, MPI: 30 } }));
  const [finding] = (await server.get(`/runs/${id}/findings`)).rows;
  assert.match(`${finding.subject} ${finding.statement}`, /MPI_Finalize.* from main, tide.c:9/);
  assert.match(finding.advice, /paid once/);
});

test('a math function is named as its caller has it', async (t) => {
  const server = await startServer(t);
  const functions = [{ name: '__ieee754_log_fma', module: 'libm.so.6', coverage: 30 }, { name: 'main', module: 'tide', coverage: 70 }];
  const [id] = await server.add('tide.json', runWithStacks([['main:9 libm.so.6!__ieee754_log_fma', 30], ['main:5', 70]], { functions }));
  const [finding] = (await server.get(`/runs/${id}/findings`)).rows;
  assert.equal(finding.origins[0].call, 'log');
});

test('time in a stripped Fortran library is traced to its line, apart from the output below it', async (t) => {
  const server = await startServer(t);
  const library = 'libgfortran.so.5![unknown]';
  const stacks = [[`main:5 step:6 ${library}`, 60], [`main:30 ${library} libc.so.6!snprintf`, 15], ['main:5 step:7', 25]];
  const functions = [['[unknown]', 'libgfortran.so.5', 60], ['snprintf', 'libc.so.6', 15], ['step', 'tide', 25]]
    .map(([name, module, coverage]) => ({ name, module, coverage }));
  const [id] = await server.add('tide.json', runWithStacks(stacks, { functions, categories: { Application: 85, IO: 15 } }));
  const { rows } = await server.get(`/runs/${id}/findings`);
  assert.equal(`${rows[0].subject} ${rows[0].statement}`, 'libgfortran.so.5 takes 60% of the run, all of it from step, tide.c:6');
  assert.match(rows[0].advice, /MATMUL/);
  assert.doesNotMatch(rows[1].subject, /libgfortran/);
  assert.equal(rows[1].statement, 'takes 15% of the run, all of it in libgfortran.so.5 from main, tide.c:30');
});

test('the overview shows source functions where the stacks see through inlining', async (t) => {
  const server = await startServer(t);
  const [id] = await server.add('tide.json', TIDE);
  const overview = await server.get(`/runs/${id}/overview`);
  assert.deepEqual([overview.hottest_function.label, overview.hottest_loop.label], ['flux', 'step, tide.c:20-22']);
  const { root } = await server.get(`/runs/${id}/icicle`);
  assert.deepEqual(root.children[0].children.map((node) => [node.label, node.coverage]), [['flux', 55], ['step', 15], ['walk', 10]]);
});

test('a loop has a limit in lists, the overview, its page and comparisons', async (t) => {
  const server = await startServer(t);
  const [[id], [mended]] = [await server.add('a.json', millRun(false)), await server.add('b.json', millRun(true))];
  const { rows } = await server.get(`/runs/${id}/loops?limited_by=memory`);
  assert.deepEqual(rows.map((row) => [row.name, row.limit, row.limit_basis]), [['copy', 'memory', 'recording'], ['scale', 'memory', 'recording']]);
  assert.equal((await server.request('GET', `/runs/${id}/loops?limited_by=luck`)).status, 400);

  const { limits, findings } = await server.get(`/runs/${id}/overview`);
  assert.deepEqual(limits.map((share) => [share.limit, share.time_s, share.loop_count]), [['memory', 5, 2], ['dependency', 5, 1]]);
  assert.deepEqual(findings.map((each) => [each.rule, each.saving_s, each.loops.length]), [['dependency', 4.6875, 0], ['memory_wait', 4.5, 2]]);
  assert.match(findings[0].risk, /rounding/);

  const { cause } = await server.get(`/runs/${id}/rows/${findings[0].key}`);
  assert.deepEqual([cause.blamed_role, cause.cycles], ['chain', { dependency: 4, load_store: 1 }]);

  const compared = await server.get(`/compare?runs=${id},${mended}&by=loop`);
  assert.deepEqual(compared.rows.map((row) => [row.name, ...row.limit, row.why[1]]), [
    ['total', 'dependency', 'load_store', 'now vectorized, no longer latency-bound'],
    ['copy', 'memory', 'load_store', 'no longer waits for memory'],
    ['scale', 'memory', 'memory', null],
  ]);
  assert.match(compared.sentence, /−4 s: now vectorized/);
});

test('page faults on many lines of one function are laid at that function', async (t) => {
  const server = await startServer(t);
  const faults = [1, 2, 3, 4, 5].map((line) => [`main:9 fill:${line} [kernel.kallsyms]!asm_exc_page_fault`, 4]);
  const [id] = await server.add('a.json', runWithStacks([...faults, ['main:10 solve:60', 80]], { categories: { Application: 80, System: 20 } }));
  const { rows } = await server.get(`/runs/${id}/findings`);
  assert.equal(rows[0].statement, 'takes 20% of the run, all of it in page faults from fill');
});

test('the function with most of a call is named, though another has the largest line', async (t) => {
  const server = await startServer(t);
  const copies = [1, 2, 3, 4].map((line) => [`main:9 reset:${line} libc.so.6!memmove`, 4]);
  const stacks = [...copies, ['main:8 revert:7 libc.so.6!memmove', 4.5], ['main:7 shift:9 libc.so.6!memmove', 4.5], ['main:10 solve:60', 75]];
  const [id] = await server.add('a.json', runWithStacks(stacks, { categories: { Application: 75, String: 25 } }));
  const [{ subject, statement }] = (await server.get(`/runs/${id}/findings`)).rows;
  assert.equal(`${subject} ${statement}`, 'memmove takes 25% of the run, 64% of it from reset');
});

test('system time under a stripped OpenMP runtime is laid to waking its threads', async (t) => {
  const server = await startServer(t);
  const stacks = [['main:9 relax:4 libgomp.so.1![unknown] [kernel.kallsyms]!futex_wake', 20], ['main:10 solve:60', 80]];
  const [id] = await server.add('a.json', runWithStacks(stacks, { categories: { Application: 80, System: 20 } }));
  const [{ statement, advice }] = (await server.get(`/runs/${id}/findings`)).rows;
  assert.equal(statement, 'takes 20% of the run, all of it in libgomp.so.1 from relax, tide.c:4');
  assert.match(advice, /OMP_WAIT_POLICY/);
});
