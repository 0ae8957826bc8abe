// docs/api/openapi.json, held against the route table and against real replies.
import assert from 'node:assert/strict';
import test from 'node:test';
import { startServer } from './harness.js';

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

/** The places in `value` whose type is not the schema's. */
function mismatches(description, reference, value, place) {
  const schema = resolve(description, reference);
  const inner = (part, item, name) => (part ? mismatches(description, part, item, `${place}/${name}`) : []);
  if (schema.oneOf) return value === null ? [] : mismatches(description, schema.oneOf[0], value, place);
  if (schema.type && !typesOf(value).some((type) => [schema.type].flat().includes(type))) return [place];
  if (Array.isArray(value)) return value.flatMap((item) => inner(schema.items, item, '*'));
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([name, item]) => inner(schema.properties?.[name], item, name));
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

test('replies have the described types, and described choices are accepted', async (t) => {
  const server = await startServer(t, { args: ['--examples'] });
  const description = await server.get('/openapi.json');
  const runs = (await server.get('/runs')).rows.filter((run) => run.loop_count && run.function_count).slice(0, 2);
  const pair = runs.map((run) => run.id).join();
  const [compared] = (await server.get(`/compare?runs=${pair}`)).rows;
  const [row] = (await server.get(`/runs/${runs[0].id}/functions`)).rows;

  for (const { method, path, parameters = [], responses } of operationsOf(description)) {
    const schema = responses[200]?.content['application/json']?.schema;
    if (method !== 'GET' || !schema) continue;
    const key = path.startsWith('/runs') ? row.key : compared.key;
    const query = new URLSearchParams({ runs: pair, project: runs[0].project, q: 'e' });
    const route = `${path.replace('{key}', key).replace(/\{\w+\}/, runs[0].id)}?${query}`;
    assert.deepEqual([...new Set(mismatches(description, schema, await server.get(route), path))], []);

    for (const { name, schema: { enum: choices = [] } } of parameters.map((each) => resolve(description, each))) {
      for (const choice of choices) {
        const reply = await server.request('GET', `${route}&${name}=${choice}`);
        assert.notEqual(reply.status, 400, `${path}, ${name}=${choice}: ${reply.text}`);
      }
    }
  }
});
