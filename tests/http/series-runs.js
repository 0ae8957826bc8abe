// Runs whose threads, scaling and history can be worked out by hand.

const runFile = (...runs) => JSON.stringify({ format: 'loopscope-run', version: 1, runs });
const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);

/** A function of `app`, from its seconds on each thread of a run in which every thread lasts `span`. */
function threaded(name, times, span, fields) {
  const ran = times.flatMap((time, thread) => (time ? [[thread, time]] : []));
  return { name, module: 'app', coverage: (100 * sum(times)) / times.length / span, thread_times: ran, ...fields };
}

/** A run whose threads spin in OpenMP until the busiest is done. `work` is {function: seconds by thread}. */
function spinningRun(name, work, place = (thread) => ({ process: '1', name: String(100 + thread) })) {
  const lists = Object.values(work);
  const busy = lists[0].map((_, thread) => sum(lists.map((times) => times[thread])));
  const span = Math.max(...busy);
  const waits = busy.map((time) => span - time);
  const functions = Object.entries(work).map(([label, times]) => threaded(label, times, span));
  if (sum(waits)) functions.push(threaded('gomp_barrier_wait', waits, span, { module: 'libgomp.so.1' }));
  const threads = busy.map((time, thread) => ({
    ...place(thread),
    time_s: span,
    categories: { Application: (100 * time) / span, OpenMP: (100 * waits[thread]) / span },
  }));
  return { name, executable: 'app', threads: busy.length, profiled_s: span, thread_list: threads, functions };
}

/** 4 s of serial `setup`, 32 s of `solve` that scales, and 8 s of `stream` that scales to two threads only. */
export function scalingRuns(counts = [1, 2, 4, 8]) {
  const runs = counts.map((count) => {
    const each = (time) => Array(count).fill(time);
    const solve = count > 1 ? 'solve._omp_fn.0' : 'solve';
    const work = { setup: [4, ...each(0).slice(1)], [solve]: each(32 / count), stream: each(8 / Math.min(count, 2)) };
    return spinningRun(`on ${count}`, work);
  });
  return runFile(...runs);
}

/** Four threads to a rank and four ranks to a node. Each works 10 s, but for `slow`, which has 5 s more in `pack`. */
export function clusterRun(count, slow) {
  const each = (time) => Array.from({ length: count }, (_, thread) => time(thread));
  const work = { solve: each(() => 8), pack: each((thread) => (thread === slow ? 7 : 2)) };
  const place = (thread) => ({ node: `node${thread >> 4}`, rank: thread >> 2, name: String(100 + thread) });
  return runFile(spinningRun(`${count} threads`, work, place));
}

/** A run a day, each with 2 s of `io` and its entry of `times` in `flux`, which two compilers name differently. */
export function nightlyRuns(times, fieldsOf = () => ({})) {
  const runs = times.map((time, day) => ({
    name: `night ${day + 1}`,
    date: new Date(Date.UTC(2026, 0, day + 1)).toISOString().replace('.000', ''),
    commit_id: `c${day + 1}`,
    branch: 'main',
    profiled_s: time + 2,
    functions: [
      ...(day % 2
        ? [
            ['flux_', 1],
            ['flux_._omp_fn.0', time - 1],
          ]
        : [['__nv_flux__PARALLEL_F1L20_1', time]]),
      ['io', 2],
    ].map(([name, seconds]) => ({ name, module: 'app', time_s: seconds })),
    ...fieldsOf(day),
  }));
  return runFile(...runs);
}

/** A table that gives neither threads nor an executable. */
export const plainTable = (seconds) => `name,module,coverage,time_s\nsolve,app,100,${seconds}\n`;
