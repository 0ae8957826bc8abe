// A row's source and assembly.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { openPage, screenshot, settled, startServer } from './harness.js';
import { SAMPLE, addSample } from './sample-run.js';

const LINES = 4000;
const HOT_LINE = 3600;
const numbers = Array.from({ length: LINES }, (_, at) => at + 1);
const source = numbers.map((line) => ({ file: 'flux.c', line, text: `step(${line});` }));
// The compiler has turned the lines around, and only instructions have samples.
const assembly = [...numbers].reverse().map((line, at) => ({
  address: `0x${at.toString(16)}`,
  file: 'flux.c',
  line,
  text: `add ${line}`,
  samples: line === HOT_LINE ? 90 : 1,
}));

const pane = (page, name) => page.getByRole('group', { name });

async function inSight(page, name) {
  await settled(page);
  return pane(page, name).evaluate((scroller) => {
    const { top, bottom } = scroller.getBoundingClientRect();
    const shows = (line) => line.getBoundingClientRect().top >= top && line.getBoundingClientRect().bottom <= bottom;
    return [...scroller.querySelectorAll('.code-line')].filter(shows).map((line) => Number(line.dataset.place.slice(7)));
  });
}

test('source and assembly open at the hottest line or the one linked to, and follow each other', async (t) => {
  const server = await startServer(t);
  const run = await addSample(server, { loops: [{ ...SAMPLE.loops[0], source, assembly }] });
  const [{ key }] = (await server.get(`/runs/${run}/loops`)).rows;
  const address = `${server.url}?view=row&run=${run}&key=${key}`;
  const page = await openPage(t, address);
  for (const name of ['Source', 'Assembly']) assert.ok((await inSight(page, name)).includes(HOT_LINE), name);
  assert.ok((await inSight(page, 'Source')).length >= 25);
  await screenshot(page, 'code');

  await pane(page, 'Source').hover();
  await page.mouse.wheel(0, -9000);
  await page.waitForFunction(() => document.querySelector('[aria-label="Assembly"]').scrollTop > 12000);
  const [lines, instructions] = [await inSight(page, 'Source'), await inSight(page, 'Assembly')];
  assert.ok(!lines.includes(HOT_LINE) && instructions.some((line) => lines.includes(line)));

  await page.goto(`${address}&line=flux.c:20`);
  for (const name of ['Source', 'Assembly']) assert.ok((await inSight(page, name)).includes(20), name);
});
