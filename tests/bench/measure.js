// Timing, memory and the table of results.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { exchange, launch, temporaryFolder } from '../http/harness.js';

const agent = new http.Agent({ keepAlive: true });

/** A first request's time is the median over this many starts of the server. */
export const RESTARTS = 5;

export function median(values) {
  const sorted = [...values].sort((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** Gives {ms, value}. */
export async function timed(work) {
  const start = performance.now();
  const value = await work();
  return { ms: performance.now() - start, value };
}

export async function fetched(url) {
  const reply = await exchange(url, { agent });
  assert.equal(reply.status, 200, `${url}: ${reply.text.slice(0, 300)}`);
  return reply;
}

/** Node compiles its HTTP client as it is used, which would count against whoever is measured first. */
export async function warmClient() {
  const server = http.createServer((_, reply) => reply.end(Buffer.alloc(100_000, ' ')));
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  for (let request = 0; request < 500; request++) await fetched(`http://127.0.0.1:${server.address().port}/`);
  server.closeAllConnections();
  server.close();
}

/** Requests each URL in turn. Gives the first one's time, the median of the rest, and the replies. */
export async function timeRequests(urls) {
  const results = [];
  for (const url of urls) results.push(await timed(() => fetched(url)));
  const times = results.map((result) => result.ms);
  return { first: times[0], later: median(times.slice(1)), replies: results.map((result) => result.value) };
}

/** Runs a program that must succeed, and gives its output. */
export async function output(command, input = '') {
  const { child, finished } = launch(command);
  child.stdin.on('error', () => {}).end(input);
  const { status, stdout, stderr } = await finished;
  assert.equal(status, 0, `${command.join(' ')}: ${stderr}`);
  return stdout;
}

/** User and system time, in ms. */
export async function cpuTime(command) {
  const seconds = await output(['bash', '-c', 'TIMEFORMAT="%U %S"; { time "$@" >/dev/null 2>&3; } 3>&2 2>&1', '-', ...command]);
  return seconds.split(' ').reduce((sum, part) => sum + 1000 * Number(part), 0);
}

/** Gives {ms, megabytes}: user and system time, and peak resident memory. Needs GNU time. */
export async function costOf(command) {
  const figures = path.join(temporaryFolder(), 'figures');
  await output(['time', '-o', figures, '-f', '%U %S %M', ...command]);
  const [user, system, kilobytes] = fs.readFileSync(figures, 'utf8').split(' ').map(Number);
  return { ms: 1000 * (user + system), megabytes: kilobytes / 1024 };
}

/** The most that a running process has had resident, in MB. */
export function peakMemory(child) {
  return Number(/VmHWM:\s*(\d+)/.exec(fs.readFileSync(`/proc/${child.pid}/status`, 'utf8'))[1]) / 1024;
}

/** Two answers agree if they have the same figures in the same order. */
export function assertAgree(ours, theirs, what) {
  assert.equal(ours.length, theirs.length, `${what}: the answers differ in length`);
  assert.ok(ours.length > 0, `${what}: no rows`);
  ours.forEach((value, i) => assert.ok(Math.abs(value - theirs[i]) < 2e-6, `${what}, row ${i}: ${value} against ${theirs[i]}`));
}

const figure = (value) => (value >= 100 ? Math.round(value).toLocaleString('en') : value.toPrecision(value >= 10 ? 3 : 2));
const printRow = (...cells) => console.log(`| ${cells.join(' | ')} |`);
const verdict = (isMet) => (isMet ? 'met' : '**missed**');

export function printHeader() {
  printRow('work', 'loopscope', 'against', 'ratio', 'target', '');
  console.log('|---|--:|---|--:|---|---|');
}

/** `least` is how many times faster we aim to be, if there is a target. */
export function reportAgainst(work, ms, peer, peerMs, least) {
  const target = least ? [`${least}x`, verdict(peerMs / ms >= least)] : ['', ''];
  printRow(work, `${figure(ms)} ms`, `${peer} ${figure(peerMs)} ms`, `${figure(peerMs / ms)}x`, ...target);
}

/** `most` is how many times the other figure ours may be. */
export function reportWithin(work, value, unit, other, otherValue, most) {
  printRow(work, `${figure(value)} ${unit}`, `${other} ${figure(otherValue)} ${unit}`, `${(value / otherValue).toPrecision(3)}x`,
    `at most ${most}x`, verdict(value / otherValue <= most));
}

/** `least` and `most` are multiples of the other figure. */
export function reportBetween(work, value, unit, other, otherValue, least, most) {
  const ratio = value / otherValue;
  printRow(work, `${figure(value)} ${unit}`, `${other} ${figure(otherValue)} ${unit}`, `${figure(ratio)}x`,
    `${figure(least)} to ${most}x`, verdict(ratio >= least && ratio <= most));
}

export function reportUnder(work, value, unit, limit) {
  printRow(work, `${figure(value)} ${unit}`, '', '', limit ? `under ${limit} ${unit}` : '', limit ? verdict(value < limit) : '');
}

export function reportSkipped(work, reason) {
  printRow(work, '', `skipped: ${reason}`, '', '', '');
}
