// What every page owes its reader: legible text, nothing idle, and room on any screen.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { ROOT, assertFits, openPage, screenshot, settled, startServer } from './harness.js';
import { SAMPLE, addSample } from './sample-run.js';

function luminance(color) {
  const digits = color.length === 4 ? color.replace(/\w/g, '$&$&') : color;
  const [red, green, blue] = digits
    .match(/\w\w/g)
    .map((pair) => parseInt(pair, 16) / 255)
    .map((value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4));
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

function contrast(...colors) {
  const [darker, lighter] = colors.map(luminance).sort((a, b) => a - b);
  return (lighter + 0.05) / (darker + 0.05);
}

test('text has a contrast of 4.5 to 1 on every background, light and dark', () => {
  const surfaces = ['bg', 'surface', 'surface-2', 'hover', 'accent-soft'];
  const series = ['1', '2', '3', '4', '5', '6', '7', '8', 'other'].map((name) => `series-${name}`);
  const backgrounds = {
    ...Object.fromEntries(['text', 'muted', 'faint', 'accent'].map((ink) => [ink, surfaces])),
    ...Object.fromEntries(['faster', 'slower', 'warning', 'danger'].map((ink) => [ink, [...surfaces, `${ink}-soft`]])),
    'on-accent': ['accent'],
    'on-series': series,
  };
  const colors = {};
  for (const theme of fs.readFileSync(path.join(ROOT, 'static/css/tokens.css'), 'utf8').split('@media')) {
    for (const [, name, color] of theme.matchAll(/--([\w-]+): (#\w+);/g)) colors[name] = color;
    const pairs = Object.entries(backgrounds).flatMap(([ink, grounds]) => grounds.map((ground) => [ink, ground]));
    assert.deepEqual(
      pairs.filter(([ink, ground]) => !(contrast(colors[ink], colors[ground]) >= 4.5)),
      [],
    );
  }
});

test('the headlines of Functions and Loops follow the module filter', async (t) => {
  const server = await startServer(t);
  const loop = { id: 5, number: 30, function: 3, module: 'libm.so', level: 'Single', nesting: 'known', coverage: 9 };
  const run = await addSample(server, { loops: [...SAMPLE.loops, loop] });
  const page = await openPage(t, `${server.url}?view=functions&run=${run}`);
  await page.getByLabel('Module', { exact: true }).selectOption('libm.so');
  await page.getByText('In libm.so, exp takes 19.5% of the run').waitFor();
  await page.goto(`${server.url}?view=loops&run=${run}&module=libm.so`);
  await page.getByText('In libm.so, exp, loop 30 takes 9.0% of the run').waitFor();
});

test('a serial run has no columns or tabs about threads', async (t) => {
  const server = await startServer(t);
  const timed = (threads) => (row) => ({ ...row, threads, max_time_s: row.coverage / 10, coverage_deviation: 0 });
  const add = (threads) =>
    addSample(server, { threads, functions: SAMPLE.functions.map(timed(threads)), loops: SAMPLE.loops.map(timed(threads)) });
  const [serial, parallel] = [await add(1), await add(4)];
  const page = await openPage(t, server.url);
  const aboutThreads = async (view, run) => {
    await page.goto(`${server.url}?view=${view}&run=${run}`);
    await settled(page);
    const labels = await page.locator('[role="columnheader"], .tabs a').allTextContents();
    return labels.filter((label) => /thread|max|deviation|what if/i.test(label));
  };
  assert.ok((await aboutThreads('functions', parallel)).length >= 4);
  assert.deepEqual(await aboutThreads('functions', serial), []);
  assert.deepEqual(await aboutThreads('loops', serial), []);
});

test('pages with long names hold on a phone, a laptop and a wide screen', async (t) => {
  const server = await startServer(t);
  const name = 'nightly build with the new halo exchange, 2 nodes of 64 ranks, gcc 13 -O3 -march=native, second attempt';
  const tags = ['release-candidate', 'halo-exchange-rewrite', 'weak-scaling-study'];
  const run = await addSample(server, { name, tags, warnings: ['A warning.'] }, 'a project with a rather long name too');
  const page = await openPage(t, server.url);
  for (const view of ['runs', 'search', 'functions', 'loops', 'modules']) {
    await page.goto(`${server.url}?view=${view}&${view === 'search' ? 'q=x' : view === 'runs' ? '' : `run=${run}`}`);
    for (const width of [390, 1280, 1920]) {
      await page.setViewportSize({ width, height: 800 });
      await assertFits(page);
      await screenshot(page, `${view}-${width}`);
      if (view === 'search') continue;
      const shown = await page.getByText(name, { exact: true }).last().boundingBox();
      assert.ok(shown.width > 140, `the run's name has ${shown.width} of ${width} pixels in ${view}`);
    }
  }
});

test('every page of the examples holds at each width, and each of its charts can be saved', async (t) => {
  const server = await startServer(t);
  await server.request('POST', '/examples');
  const { rows: runs } = await server.get('/runs');
  const { id, project } = runs.findLast((run) => run.threads > 1 && run.loop_count && run.function_count);
  const ids = runs.filter((run) => run.project === project).map((run) => run.id);
  const [{ key }] = (await server.get(`/runs/${id}/loops`)).rows;
  const queries = [
    ...['overview', 'threads', 'whatif', `row&key=${key}`].map((view) => `view=${view}&run=${id}`),
    ...['compare', 'scaling', 'modules'].map((view) => `view=${view}&runs=${ids}`),
    `view=history&project=${encodeURIComponent(project)}`,
    'view=import',
  ];
  const page = await openPage(t, server.url);
  for (const [index, query] of queries.entries()) {
    await page.goto(`${server.url}?${query}`);
    for (const width of [390, 1280, 1920]) {
      await page.setViewportSize({ width, height: 800 });
      await assertFits(page);
      await screenshot(page, `example-${index}-${width}`);
    }
    assert.equal(await page.locator('[aria-label$="as SVG"]').count(), await page.locator('.chart').count(), query);
  }
});
