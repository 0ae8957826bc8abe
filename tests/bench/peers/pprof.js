// pprof's web view, on the same figures written as its protocol buffer.
import fs from 'node:fs';
import path from 'node:path';
import { protobuf } from '../../http/foreign-profiles.js';
import { temporaryFolder } from '../../http/harness.js';
import { output, timeRequests, timed } from '../measure.js';
import { findProgram, withPeer } from './programs.js';

export const go = findProgram('go');
const SAMPLES_PER_WRITE = 5000;

/** One sample, location and function per row. The field numbers are those of pprof's profile.proto. */
function writeProfile({ rows }) {
  const strings = ['', 'cpu', 'microseconds'];
  const file = path.join(temporaryFolder(), 'profile.pb');
  fs.writeFileSync(file, protobuf({
    1: { 1: 1, 2: 2 },
    2: rows.map((row, i) => ({ 1: i + 1, 2: row.micros })),
    4: rows.map((row, i) => ({ 1: i + 1, 4: { 1: i + 1 } })),
    5: rows.map((row, i) => ({ 1: i + 1, 2: strings.length + i })),
    6: [...strings, ...rows.map((row) => row.source)],
  }));
  return file;
}

/** Times the top 200 of `run`, or of its change from `baseline`. The answer is their sizes in seconds. */
export async function pprofTop(run, baseline, requests) {
  const binary = (await output([go, 'tool', '-n', 'pprof'])).trim();
  const inputs = [...(baseline ? [`-diff_base=${writeProfile(baseline)}`] : []), writeProfile(run)];
  const serve = (port) => [binary, `-http=127.0.0.1:${port}`, '-no_browser', '-symbolize=none', '-nodefraction=0', ...inputs];
  return withPeer(serve, async (url) => {
    const timing = await timeRequests(Array.from({ length: requests }, () => `${url}/ui/top?n=200`));
    const entries = JSON.parse(/makeTopTable\(\s*-?\d+\s*,\s*(\[.*\])\s*\)/.exec(timing.replies[0].text)[1]);
    return { ...timing, answer: entries.slice(0, 200).map((entry) => Math.abs(entry.Flat) / 1e6) };
  });
}

/** Writes a sample for each node of generate.js's `callTree`, and gives the file. */
export function writeCallTree({ names, nodes }) {
  const strings = ['', 'cpu', 'microseconds'];
  const file = path.join(temporaryFolder(), 'tree.pb');
  const locations = (node) => (node ? [node.name + 1, ...locations(nodes[node.parent])] : []);
  fs.writeFileSync(file, protobuf({
    1: { 1: 1, 2: 2 },
    4: names.map((_, i) => ({ 1: i + 1, 4: { 1: i + 1 } })),
    5: names.map((_, i) => ({ 1: i + 1, 2: strings.length + i })),
    6: [...strings, ...names],
  }));
  for (let first = 0; first < nodes.length; first += SAMPLES_PER_WRITE)
    fs.appendFileSync(file, protobuf({ 2: nodes.slice(first, first + SAMPLES_PER_WRITE).map((node) => ({ 1: locations(node), 2: node.micros })) }));
  return file;
}

/** Gives the time of one request, in ms. The reply is too large for a string. */
export async function pprofFlameGraph(file) {
  const binary = (await output([go, 'tool', '-n', 'pprof'])).trim();
  const serve = (port) => [binary, `-http=127.0.0.1:${port}`, '-no_browser', '-symbolize=none', file];
  return withPeer(serve, async (url) => (await timed(() => output(['curl', '-sf', '-o', '/dev/null', `${url}/ui/flamegraph`]))).ms);
}
