// Finds the peers: in $BENCH_PEERS/bin, else on PATH.
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { launch } from '../../http/harness.js';

export function findProgram(name) {
  const folders = [process.env.BENCH_PEERS && path.join(process.env.BENCH_PEERS, 'bin'), ...process.env.PATH.split(path.delimiter)];
  return folders.filter(Boolean).map((folder) => path.join(folder, name)).find((file) => fs.existsSync(file));
}

function freePort() {
  return new Promise((resolve) => {
    const probe = net.createServer().listen(0, '127.0.0.1', () => {
      const { port } = probe.address();
      probe.close(() => resolve(port));
    });
  });
}

const isListening = (port) =>
  new Promise((resolve) => {
    const socket = net.connect(port, '127.0.0.1', () => socket.end(() => resolve(true))).on('error', () => resolve(false));
  });

/** Starts the server that `commandFor(port)` gives, and calls `work` with its address. */
export async function withPeer(commandFor, work) {
  const port = await freePort();
  const { child, output, finished } = launch(commandFor(port));
  try {
    while (!(await isListening(port))) {
      if (child.exitCode !== null) throw new Error(`${commandFor(port)[0]} did not start: ${output.stderr}`);
      await pause(50);
    }
    return await work(`http://127.0.0.1:${port}`);
  } finally {
    child.kill();
    await finished;
  }
}
