// Ten runs of 10,000 functions: one run's top rows, two runs' changes, and all ten side by side.
import { profile, profiles, program } from '../generate.js';
import { assertAgree, median, reportAgainst, reportSkipped, reportUnder } from '../measure.js';
import { datasette, datasetteChanges, datasetteTop } from '../peers/datasette.js';
import { sqlPivot } from '../peers/pivots.js';
import { go, pprofTop } from '../peers/pprof.js';
import { ourChanges, ourReorderings, ourTop, pairsOf, rotations, topRequests } from '../requests.js';
import { storeForPeers, storeRuns } from '../stored.js';

const RUNS = 10;
const PPROF_REQUESTS = 11;

async function reportPeers(work, ours, firstTarget, withDatasette, withPprof) {
  if (datasette) {
    const theirs = await withDatasette();
    ours.answers.forEach((answer, i) => assertAgree(answer, theirs.answers[i], `${work}, Datasette`));
    reportAgainst(work, ours.later, 'Datasette', theirs.later, 5);
    reportAgainst(`${work}, first request`, ours.first, 'Datasette', theirs.first, firstTarget);
    reportAgainst(`${work}, first request, not the newest program`, ours.cold, 'Datasette', theirs.first, firstTarget);
  } else {
    reportSkipped(work, 'Datasette is not installed');
  }
  if (go) {
    const theirs = await withPprof();
    assertAgree(ours.answers[0], theirs.answer, `${work}, pprof`);
    reportAgainst(work, ours.later, 'pprof', theirs.later, ours.again ? undefined : 30);
    if (ours.again) reportAgainst(`${work}, in another order`, ours.again, 'pprof', theirs.later, 30);
  } else {
    reportSkipped(work, 'Go, which has pprof, is not installed');
  }
}

export default async function pages() {
  const runs = profiles(RUNS, 10_000);
  const data = await storeRuns(runs);
  const { database } = await storeForPeers(runs);

  // A server that starts reads the newest run. Behind a run of another program, these are all cold.
  const behind = await storeRuns([...runs, profile(program(100, 2), 1)]);

  const pages = [...topRequests(RUNS).filter(({ run }) => run === RUNS), ...topRequests(RUNS - 1)];
  const top = { ...(await ourTop(data, pages)), cold: (await ourTop(behind, pages)).first };
  await reportPeers('top 200 of 10,000 functions', top, 3, () => datasetteTop(database, pages),
    () => pprofTop(runs.at(-1), null, PPROF_REQUESTS));
  reportUnder('top 200 of 10,000 functions, one run open: memory', (await ourTop(data, pages.slice(0, 3))).memory, 'MB', 50);

  const changes = { ...(await ourChanges(data, pairsOf(RUNS))), cold: (await ourChanges(behind, pairsOf(3))).first, again: (await ourReorderings(data, [1, 2])).later };
  await reportPeers('two runs compared', changes, 4, () => datasetteChanges(database, pairsOf(RUNS)),
    () => pprofTop(runs[1], runs[0], PPROF_REQUESTS));

  const ours = await ourChanges(data, rotations(RUNS, RUNS));
  const pivots = [];
  for (const ids of rotations(RUNS, RUNS)) pivots.push(await sqlPivot(database, ids));
  pivots.forEach((pivot, i) => assertAgree(ours.answers[i], pivot.answer, 'SQL pivot'));
  reportAgainst('10 runs x 10,000 functions', ours.later, 'SQL pivot', median(pivots.slice(1).map((pivot) => pivot.ms)), 20);
  reportAgainst('10 runs x 10,000 functions, first request', ours.first, 'SQL pivot', pivots[0].ms);
}
