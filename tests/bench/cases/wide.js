// A hundred runs of 20,000 functions side by side.
import { profiles } from '../generate.js';
import { assertAgree, median, reportAgainst, reportSkipped, reportUnder, reportWithin } from '../measure.js';
import { hasPandas, pandasPivot } from '../peers/pivots.js';
import { ourChanges, rotations } from '../requests.js';
import { storeForPeers, storeRuns } from '../stored.js';

const WORK = '100 runs x 20,000 functions';

export default async function wide() {
  const runs = profiles(100, 20_000);
  const data = await storeRuns(runs);
  const ours = await ourChanges(data, rotations(100, 11));
  if (await hasPandas()) {
    const { files } = await storeForPeers(runs);
    const pivots = [];
    for (const ids of rotations(100, 3)) pivots.push(await pandasPivot(ids.map((id) => files[id - 1])));
    pivots.forEach((pivot, i) => assertAgree(ours.answers[i], pivot.answer, 'pandas'));
    const pandas = median(pivots.map((pivot) => pivot.ms));
    reportAgainst(WORK, ours.later, 'pandas', pandas, 50);
    reportAgainst(`${WORK}, first request`, ours.first, 'pandas', pandas, 10);
  } else {
    reportSkipped(WORK, 'pandas is not installed');
  }
  reportUnder(`${WORK}: memory`, ours.memory, 'MB', 200);

  const tenth = await ourChanges(data, rotations(10, 10));
  reportWithin(WORK, ours.later, 'ms', '10 runs', tenth.later, 12);
  reportWithin(`${WORK}: memory`, ours.memory, 'MB', '10 runs', tenth.memory, 12);
}
