// A call tree of a million nodes: opening it and zooming in, against pprof's flame graph of the same file.
import assert from 'node:assert/strict';
import { BINARY, temporaryFolder } from '../../http/harness.js';
import { callTree } from '../generate.js';
import { output, reportAgainst, reportSkipped, reportUnder, timeRequests } from '../measure.js';
import { go, pprofFlameGraph, writeCallTree } from '../peers/pprof.js';
import { withServer } from '../stored.js';

const NODES = 1_000_000;
const REQUESTS = 9;

export default async function calls() {
  const [file, data] = [writeCallTree(callTree(NODES)), temporaryFolder()];
  await output([BINARY, 'import', '--data', data, file]);
  const ours = await withServer(data, async (api) => {
    const opening = await timeRequests(Array.from({ length: REQUESTS }, (_, i) => `${api}/runs/1/calls?limit=${5000 + i}`));
    const zooms = JSON.parse(opening.replies[0].text).nodes.filter((node) => node.has_children).slice(2, 2 + REQUESTS);
    assert.equal(zooms.length, REQUESTS);
    return { opening, zooming: await timeRequests(zooms.map(({ id }) => `${api}/runs/1/calls?root=${id}`)) };
  });
  const work = 'a call tree of a million nodes';
  reportUnder(`${work}: open, first`, ours.opening.first, 'ms', 300);
  reportUnder(`${work}: zoom`, ours.zooming.later, 'ms', 100);
  if (go) reportAgainst(`${work}: open, first`, ours.opening.first, 'pprof', await pprofFlameGraph(file), 10);
  else reportSkipped(`${work}, against pprof`, 'go is not installed');
}
