// Small inputs whose figures tell them apart, for the tests of the server itself.
import assert from 'node:assert/strict';

/** A table of `rows` functions. `seed` is in every name and time. */
export function sampleTable(seed, rows = 3) {
  const lines = Array.from({ length: rows }, (_, index) => `kernel_${seed}_${index},app,${seed + index + 1}`);
  return `Name,Module,Time (s)\n${lines.join('\n')}\n`;
}

/** Checks that the stored run is the whole of sampleTable(seed, rows). */
export async function assertHoldsSample(server, id, seed, rows) {
  const page = await server.get(`/runs/${id}/functions?limit=1`);
  assert.equal(page.total, rows);
  assert.equal(page.rows[0].name, `kernel_${seed}_${rows - 1}`);
  const [module] = (await server.get(`/runs/${id}/modules`)).rows;
  const total = rows * seed + (rows * (rows + 1)) / 2;
  assert.ok(Math.abs(module.time_s - total) < 1e-6 * total, `${module.time_s} s, not ${total} s`);
}

/** Repeatable numbers in [0, 1). */
export function seededRandom(seed) {
  let state = seed;
  return () => (state = (state * 48271) % 2147483647) / 2147483647;
}

/** Makes the client of a server that needs tokens act as its editor. Adds `tokens`: {view, edit}. */
export async function withTokens(server) {
  const read = async (role) => (await server.command('tokens', role)).stdout.trim();
  server.tokens = { view: await read('view'), edit: await read('edit') };
  server.headers = bearer(server.tokens.edit);
  return server;
}

export const bearer = (token) => ({ Authorization: `Bearer ${token}` });
