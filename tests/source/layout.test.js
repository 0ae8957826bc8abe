/* Holds the sources to the shape that docs/architecture.md describes. */
import assert from 'node:assert/strict';
import { readFileSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const MOST_SOURCES = 20;

/** Each folder includes only itself and those of later rows. */
const LAYERS = [['main.c'], ['cli'], ['http'], ['query'], ['analysis', 'store', 'import'], ['binary'], ['model'], ['base']];

const pathsUnder = (folder, pattern) =>
  readdirSync(join(ROOT, folder), { recursive: true }).filter((path) => pattern.test(path)).sort();

const files = pathsUnder('server', /\.[ch]$/).map((path) => {
  const code = readFileSync(join(ROOT, 'server', path), 'utf8').replace(/\/\*.*?\*\//gs, '');
  return { path, code, includes: [...code.matchAll(/^#include "(.+)"/gm)].map(([, header]) => header) };
});

const folderOf = (path) => path.split('/')[0];
const layerOf = (path) => LAYERS.findIndex((folders) => folders.includes(folderOf(path)));
const filesWith = (pattern) => files.filter(({ code }) => pattern.test(code)).map(({ path }) => path);

test('includes point down the list of folders', () => {
  const wrong = files.flatMap(({ path, includes }) =>
    includes
      .filter((header) => folderOf(header) !== folderOf(path) && (layerOf(path) < 0 || layerOf(header) <= layerOf(path)))
      .map((header) => `${path} includes ${header}`));
  assert.deepEqual(wrong, []);
});

test('of the commands, only serving and tokens know HTTP', () => {
  const commands = filesWith(/^#include "http\//m).filter((path) => folderOf(path) === 'cli');
  assert.deepEqual(commands, ['cli/serve.c', 'cli/tokens.c']);
});

test('each library stays in its folder', () => {
  const homes = { 'http/': /\bMHD_/, 'store/': /\bsqlite3(_|\.h| \*)/, 'binary/x86/': /\bZydis[A-Z/]|\bZYDIS_/ };
  for (const [home, pattern] of Object.entries(homes)) {
    assert.ok(filesWith(pattern).length, `${pattern} is used`);
    assert.deepEqual(filesWith(pattern).filter((path) => !path.startsWith(home)), []);
  }
});

test('the analysis returns structs, not JSON', () => {
  assert.deepEqual(filesWith(/\bcJSON|base\/(json|writer)\.h/).filter((path) => folderOf(path) === 'analysis'), []);
});

test('no type name is defined twice', () => {
  // "typedef struct Name Name;" declares a type and does not define it.
  const definition = /^\} (\w+);|^typedef (?!struct )[^(;{]*\b(\w+);|^typedef [^(;{]*\(\*(\w+)\)|^struct (\w+) \{/gm;
  const homes = new Map();
  for (const { path, code } of files)
    for (const match of code.matchAll(definition)) {
      const name = match.slice(1).find(Boolean);
      homes.set(name, [...(homes.get(name) ?? []), path]);
    }
  assert.deepEqual(homes.get('Run'), ['model/run.h']);
  assert.deepEqual([...homes].filter(([, paths]) => paths.length > 1), []);
});

test('no header only passes on another', () => {
  assert.deepEqual(filesWith(/^(\s*#(pragma once|include .*))*\s*$/), []);
});

test("the front end's modules import one another in no circle", () => {
  const importsOf = (path) =>
    [...readFileSync(join(ROOT, 'static', path), 'utf8').matchAll(/^(?:import|\}).* from '(.+)';/gm)].map(([, to]) => join(dirname(path), to));
  const followed = new Set();
  const follow = (path, way) => {
    assert.ok(!way.includes(path), [...way, path].join(' imports '));
    if (!followed.has(path)) for (const next of importsOf(path)) follow(next, [...way, path]);
    followed.add(path);
  };
  for (const path of pathsUnder('static', /\.js$/)) follow(path, []);
});

test(`no folder has over ${MOST_SOURCES} sources`, () => {
  const counts = new Map();
  for (const top of ['server', 'static'])
    for (const folder of pathsUnder(top, /\.(c|js|css)$/).map((path) => join(top, dirname(path))))
      counts.set(folder, (counts.get(folder) ?? 0) + 1);
  assert.deepEqual([...counts].filter(([, count]) => count > MOST_SOURCES), []);
});
