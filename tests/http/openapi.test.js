// docs/api/openapi.json, held against the route table and against real replies.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import test from 'node:test';
import { fixture, fixturePath, startServer } from './harness.js';
import { TIDE } from './stacks-run.js';

const resolve = (description, node) =>
  node.$ref ? node.$ref.split('/').slice(1).reduce((parent, name) => parent[name], description) : node;

const operationsOf = (description) =>
  Object.entries(description.paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({ method: method.toUpperCase(), path, ...operation })));

function typesOf(value) {
  if (value === null) return ['null'];
  if (Array.isArray(value)) return ['array'];
  return Number.isInteger(value) ? ['integer', 'number'] : [typeof value];
}

/** Adds the places in `value` to `seen`, and those that the schema lacks or gives another type to `faults`. */
function survey(description, reference, value, place, found) {
  const schema = resolve(description, reference);
  const inner = (part, item, name) => survey(description, part ?? {}, item, (place + name).replace(/(\.children\[\]){2}/, '$1'), found);
  const fits = (part) => !part.type || typesOf(value).some((type) => [part.type].flat().includes(type));
  const form = schema.oneOf ? schema.oneOf.find((part) => fits(resolve(description, part))) : schema;
  if (!form || !fits(form)) found.faults.add(`${place} is ${typesOf(value)[0]}`);
  else if (schema.oneOf) inner(form, value, '');
  else if (Array.isArray(value)) value.forEach((item) => inner(schema.items, item, '[]'));
  else if (typesOf(value)[0] === 'object' && !place.endsWith('.categories')) {
    for (const [name, item] of Object.entries(value)) {
      if (schema.properties && !schema.properties[name] && !schema.additionalProperties) found.faults.add(`${place}.${name} is not described`);
      found.seen.set(place, (found.seen.get(place) ?? new Set()).add(name));
      inner(schema.properties?.[name], item, `.${name}`);
    }
  }
}

test('it has exactly the routes that are served, with their access and path parameters', async (t) => {
  const server = await startServer(t);
  const description = await server.get('/openapi.json');
  const operations = operationsOf(description);
  const accessOf = ({ security }) => (security ? ['public', 'edit'][security.length] : 'view');
  assert.deepEqual(
    operations.map((each) => `${each.method} ${each.path} ${accessOf(each)}`).sort(),
    (await server.get('/routes')).rows.map((route) => `${route.method} ${route.path} ${route.access}`).sort(),
  );
  assert.equal(new Set(operations.map((each) => each.operationId)).size, operations.length);
  for (const { path, parameters = [] } of operations) {
    const inPath = parameters.map((each) => resolve(description, each)).filter((each) => each.in === 'path');
    assert.deepEqual(inPath.map((each) => `{${each.name}}`), path.match(/\{\w+\}/g) ?? [], path);
  }
});

/** Gives each GET route's addresses: plain, and with each choice of each parameter. */
async function addressesOf(server, description) {
  const { rows: runs } = await server.get('/runs?q=original+gcc+thread&sort=threads');
  const { id, project } = runs.at(-1);
  const ids = runs.map((run) => run.id).join();
  const firstKey = async (route) => (await server.get(route)).rows[0].key;
  const [row, loop, compared] = await Promise.all([`/runs/${id}/functions`, `/runs/${id}/loops`, `/compare?runs=${ids}`].map(firstKey));
  const apart = (await server.get(`/compare?runs=${ids}`)).rows.slice(-2).map((each) => each.key);
  const joined = await server.request('POST', `/compare/joins?runs=${ids}`, { json: { action: 'join', rows: apart } });
  assert.equal(joined.status, 201, joined.text);

  const [withStacks] = await server.add('tide.loopscope.json', TIDE);
  const sourceRow = (await server.get(`/runs/${withStacks}/functions?by=source&q=step`)).rows[0].key;
  const [edited] = await server.add('edited.loopscope.json', TIDE.replace('flux(i)', 'flux(i + 1)'));
  const stackRuns = `runs=${withStacks},${edited}`;
  const stackRow = await firstKey(`/compare?${stackRuns}&q=step`);
  const onStacks = (address) => (address.startsWith('/compare/calls') ? address.replace(/runs=[^&]*/, stackRuns) : /^\/runs.*(\/calls|by=source|format=(folded|pprof))/.test(address)
    ? address.replace(`/${id}/`, `/${withStacks}/`).replace(/\/[fl][\da-f]{12}\?/, `/${sourceRow}?`) : address);

  // Fields that a whole recording with few findings does not show.
  const [bare] = await server.add('bare.csv', 'name,time (s)\nflux,2\n');
  const drizzle = (await server.get('/runs')).rows.find(({ name }) => name === 'Six slow loops');
  const extras = {
    '/compare/rows/{key}': `/compare/rows/${stackRow}?${stackRuns}`,
    '/runs/{id}/rows/{key}': `/runs/${drizzle.id}/rows/${await firstKey(`/runs/${drizzle.id}/functions?q=move_drops`)}`,
    ...Object.fromEntries(['findings', 'overview', 'potential'].map((page) => [`/runs/{id}/${page}`, `/runs/${bare}/${page}`])),
  };

  return operationsOf(description).filter(({ method }) => method === 'GET').map(({ path, parameters = [], responses }) => {
    const query = new URLSearchParams({ runs: ids, project, locate: row, ...(path === '/search' && { q: 'e' }) });
    const keys = path.startsWith('/compare') ? [compared] : [row, loop];
    const plain = [...new Set(keys.map((key) => `${path.replace('{key}', key).replace(/\{\w+\}/, id)}?${query}`))];
    if (extras[path]) plain.push(extras[path]);
    const choices = parameters.map((each) => resolve(description, each))
      .flatMap(({ name, schema }) => (schema.enum ?? []).map((choice) => `${plain[0]}&${name}=${choice}`));
    return { path, plain: plain.map(onStacks), choices: choices.map(onStacks), content: responses[200].content };
  });
}

// UPDATE_GOLDEN=1 adds new fields to the list. None is ever taken out: a field, once served, is promised.
const PROMISED = 'api-fields.txt';

function readPromised() {
  const lines = fixture(PROMISED).toString().split('\n').filter(Boolean).map((line) => line.split(': '));
  return new Map(lines.map(([place, names]) => [place, names.split(' ')]));
}

function promise(promised, seen) {
  for (const [place, names] of seen) promised.set(place, [...new Set([...promised.get(place) ?? [], ...names])]);
  fs.writeFileSync(fixturePath(PROMISED), [...promised].map(([place, names]) => `${place}: ${names.join(' ')}\n`).sort().join(''));
}

test('every route and choice answers as described, with every field that was promised', async (t) => {
  const server = await startServer(t, { args: ['--examples'] });
  const description = await server.get('/openapi.json');
  delete description.paths['/openapi.json'];
  const found = { seen: new Map(), faults: new Set() };
  for (const { path, plain, choices, content } of await addressesOf(server, description)) {
    for (const address of [...plain, ...choices]) {
      const reply = await server.request('GET', address);
      if (reply.status === 404 && path.includes('{key}') && choices.includes(address)) continue; // a key of another kind of row
      if (reply.status === 400 && /&(functions=source|time=total)$/.test(address)) continue; // needs stacks in every run
      assert.equal(reply.status, 200, `${address}: ${reply.text}`);
      const type = reply.headers['content-type'].split(';')[0];
      if (!content[type]) found.faults.add(`${path} gives ${type}`);
      else if (type === 'application/json' && content[type].schema) survey(description, content[type].schema, reply.json, path, found);
      else if (type === 'text/csv' && /(^|,)"?(\{""|\[[\d"[{\]])/m.test(reply.text)) found.faults.add(`${path} has JSON in a cell`);
    }
  }
  assert.deepEqual([...found.faults], []);

  const promised = readPromised();
  if (process.env.UPDATE_GOLDEN) promise(promised, found.seen);
  assert.ok(promised.size > 0);
  const gone = [...promised].flatMap(([place, names]) => names.filter((name) => !found.seen.get(place)?.has(name)).map((name) => `${place}.${name}`));
  assert.deepEqual(gone, []);
});
