// Starts the real program on a free loopback port with a data folder of its own, and talks to it.
//
//   const server = await startServer(t);            // stopped and removed when the test ends
//   const [id] = await server.add('a.csv', 'Name,Time (s)\nsolve,3\n');
//   const { rows } = await server.get(`/runs/${id}/functions`);
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const BINARY = path.resolve(ROOT, process.env.LOOPSCOPE_BIN ?? 'build/loopscope');

const BOUNDARY = 'loopscope-test-4f1d7c92';
const folders = [];
const children = new Set();

process.on('exit', () => {
  for (const child of children) child.kill('SIGKILL');
  for (const folder of folders) fs.rmSync(folder, { recursive: true, force: true });
});

/** A new folder, removed when the test file ends. */
export function temporaryFolder() {
  folders.push(fs.mkdtempSync(path.join(os.tmpdir(), 'loopscope-test-')));
  return folders.at(-1);
}

export const fixturePath = (name) => path.join(ROOT, 'tests/fixtures', name);
export const fixture = (name) => fs.readFileSync(fixturePath(name));

/** Starts a program that is killed when the test file ends. `finished` gives {status, signal, stdout, stderr}. */
export function launch([program, ...args], { cwd, env } = {}) {
  const child = spawn(program, args, { cwd, env: { ...process.env, ...env } });
  const output = { stdout: '', stderr: '' };
  children.add(child);
  child.stdout.setEncoding('utf8').on('data', (text) => (output.stdout += text));
  child.stderr.setEncoding('utf8').on('data', (text) => (output.stderr += text));
  const finished = once(child, 'close').then(([status, signal]) => {
    children.delete(child);
    return { status, signal, ...output };
  });
  return { child, output, finished };
}

/** Runs `loopscope ARGS` to its end, and gives {status, stdout, stderr}. The user's own data is out of its reach. */
export function loopscope(args, { input, cwd, env } = {}) {
  const { child, finished } = launch([BINARY, ...args], { cwd, env: { LOOPSCOPE_DATA: temporaryFolder(), ...env } });
  child.stdin.on('error', () => {}).end(input);
  return finished;
}

/** One HTTP exchange, with any headers (fetch forbids Host). Gives {status, headers, bytes, text, json}. */
export function exchange(url, { body, ...options } = {}) {
  return new Promise((resolve, reject) => {
    const client = String(url).startsWith('https:') ? https : http;
    const length = body === undefined ? {} : { 'Content-Length': Buffer.byteLength(body) };
    const headers = { ...length, ...options.headers };
    const request = client.request(url, { agent: false, ...options, headers }, (response) => {
      const chunks = [];
      response.on('data', (chunk) => chunks.push(chunk)).on('error', reject);
      response.on('end', () => {
        const bytes = Buffer.concat(chunks);
        resolve({
          status: response.statusCode,
          headers: response.headers,
          bytes,
          text: bytes.toString(),
          get json() {
            return JSON.parse(this.text);
          },
        });
      });
    });
    request.on('error', reject).end(body);
  });
}

/** The body and headers of a form. `files` is {name: content} or [[name, content]]. */
export function multipart(files, fields = {}) {
  const part = (disposition, content) =>
    [`--${BOUNDARY}\r\nContent-Disposition: form-data; ${disposition}\r\n\r\n`, content, '\r\n'];
  const parts = [
    ...Object.entries(fields).flatMap(([name, value]) => part(`name="${name}"`, String(value))),
    ...(Array.isArray(files) ? files : Object.entries(files)).flatMap(([name, content]) =>
      part(`name="file"; filename="${name}"`, content)),
    `--${BOUNDARY}--\r\n`,
  ];
  return {
    body: Buffer.concat(parts.map((each) => Buffer.from(each))),
    headers: { 'Content-Type': `multipart/form-data; boundary=${BOUNDARY}` },
  };
}

/** Routes are given without /api/v1. */
class Server {
  /** Sent with every request. */
  headers = {};

  constructor(running, data) {
    Object.assign(this, running, { data });
    this.url = /^Listening on (\S+)/.exec(this.output.stdout)[1].replace('0.0.0.0', '127.0.0.1');
  }

  /** Gives the reply, whatever its status. `json` is sent as the body. */
  request(method, route, { json, headers, ...options } = {}) {
    const body = json === undefined ? options.body : JSON.stringify(json);
    const type = json === undefined ? {} : { 'Content-Type': 'application/json' };
    const all = { ...this.headers, ...type, ...headers };
    return exchange(`${this.url}api/v1${route}`, { ...options, method, body, headers: all });
  }

  /** Gives the JSON of a reply that must be 200. */
  async get(route) {
    const reply = await this.request('GET', route);
    assert.equal(reply.status, 200, `GET ${route}: ${reply.text}`);
    return reply.json;
  }

  /** Posts files to /imports, as `multipart` takes them, and gives the reply, whatever its status. */
  upload(files, fields, headers) {
    const form = multipart(files, fields);
    return this.request('POST', '/imports', { body: form.body, headers: { ...form.headers, ...headers } });
  }

  /** Uploads one file, which must be accepted, and gives the ids of its runs. */
  async add(name, content, fields) {
    const reply = await this.upload([[name, content]], fields);
    assert.ok(reply.status === 200 || reply.status === 201, `${name}: ${reply.status} ${reply.text}`);
    return reply.json.runs.map((run) => run.id);
  }

  /** Runs `loopscope COMMAND --data (this server's) ARGS`. */
  command(name, ...args) {
    return loopscope([name, '--data', this.data, ...args]);
  }

  /** Stops it and checks that it ended well, which is where a sanitizer's finding shows. */
  async stop(signal = 'SIGTERM') {
    if (this.stopped) return;
    this.stopped = true;
    this.child.kill(signal);
    const { status, stderr } = await this.finished;
    if (signal === 'SIGKILL' || status === 0) return;
    console.error(stderr); // a test that has failed already shows no second error
    assert.fail(`the server ended with status ${status}`);
  }
}

/**
 * Starts a server, which stops with the test `t`. Without `t`, call its stop().
 * Options: `args` for serve, `data` to reuse a folder, `env`, `binary`, and `wrapper`, a command to run it under.
 */
export async function startServer(t, options = {}) {
  const { args = [], data = temporaryFolder(), env, binary = BINARY, wrapper = [] } = options;
  const listen = args.includes('--listen') ? [] : ['--listen', '127.0.0.1:0'];
  const running = launch([...wrapper, binary, 'serve', '--data', data, ...listen, ...args], { env });
  await new Promise((resolve, reject) => {
    running.child.stdout.on('data', () => running.output.stdout.includes('Ctrl+C') && resolve());
    running.finished.then(({ stderr }) => reject(new Error(`the server did not start: ${stderr}`)), reject);
  });
  const server = new Server(running, data);
  t?.after(() => server.stop());
  return server;
}
