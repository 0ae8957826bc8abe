// The same requests on runs ten times as large.
import { profile, profiles, program } from '../generate.js';
import { reportWithin } from '../measure.js';
import { ourChanges, ourTop, pairsOf, rotations, topRequests } from '../requests.js';
import { storeRuns } from '../stored.js';

const WORKS = {
  'top 200 of 100,000 functions': (data) => ourTop(data, topRequests(10)),
  'two runs of 100,000 compared': (data) => ourChanges(data, pairsOf(10)),
  '10 runs x 100,000 functions': (data) => ourChanges(data, rotations(10, 10)),
};

export default async function growth() {
  // The newest run is of another program, so that a first request is cold at both sizes.
  const store = (size) => storeRuns([...profiles(10, size), profile(program(100, 2), 1)]);
  const [small, large] = [await store(10_000), await store(100_000)];
  for (const [work, measure] of Object.entries(WORKS)) {
    const [before, after] = [await measure(small), await measure(large)];
    reportWithin(work, after.later, 'ms', '10,000', before.later, 12);
    reportWithin(`${work}, first request`, after.first, 'ms', '10,000', before.first, 12);
    reportWithin(`${work}: memory`, after.memory, 'MB', '10,000', before.memory, 12);
  }
}
