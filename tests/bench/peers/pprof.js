// pprof's web view, on the same figures written as its protocol buffer.
import fs from 'node:fs';
import path from 'node:path';
import { temporaryFolder } from '../../http/harness.js';
import { output, timeRequests } from '../measure.js';
import { findProgram, withPeer } from './programs.js';

export const go = findProgram('go');

function varint(number) {
  const bytes = [];
  for (; number > 127; number = Math.floor(number / 128)) bytes.push(128 + (number % 128));
  return Buffer.from([...bytes, number]);
}

/** Fields by number. A value is a number, a text, a message, or a list of those. */
function message(fields) {
  return Buffer.concat(Object.entries(fields).flatMap(([field, values]) => [values].flat().flatMap((value) => {
    if (typeof value === 'number') return [varint(field * 8), varint(value)];
    const bytes = typeof value === 'string' ? Buffer.from(value) : message(value);
    return [varint(field * 8 + 2), varint(bytes.length), bytes];
  })));
}

/** One sample, location and function per row. The field numbers are those of pprof's profile.proto. */
function writeProfile({ rows }) {
  const strings = ['', 'cpu', 'microseconds'];
  const file = path.join(temporaryFolder(), 'profile.pb');
  fs.writeFileSync(file, message({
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
