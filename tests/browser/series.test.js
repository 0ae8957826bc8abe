import assert from 'node:assert/strict';
import { test } from 'node:test';
import { clusterRun, nightlyRuns, plainTable, scalingRuns } from '../http/series-runs.js';
import { gridRows, openPage, queryOf, screenshot, settled, startServer } from './harness.js';

/** Waits for the page's opening sentence to match. */
const expectAnswer = (page, pattern) => page.locator('.answer', { hasText: pattern }).waitFor();

test('the threads, scaling, history and search pages', async (t) => {
  const server = await startServer(t);
  const open = (step, query) => openPage(step, `${server.url}?${query}`);
  const plain = [...(await server.add('a.csv', plainTable(8))), ...(await server.add('b.csv', plainTable(4)))];
  const nights = await server.add('nights.json', nightlyRuns([8, 8, 8, 8, 12, 12, 12]), { project: 'tide' });

  await t.test('threads names the straggler among 4,096, and gathers them by rank', async (step) => {
    const [id] = await server.add('cluster.json', clusterRun(4096, 2717));
    const page = await open(step, `view=threads&run=${id}`);
    await expectAnswer(page, /rank 679, thread 2817.*1\.50× the mean.*5\.00\ss, is in pack/);
    assert.ok((await page.locator('.chart svg *').count()) < 1000);
    await screenshot(page, 'threads');
    await page.getByRole('button', { name: 'Ranks' }).click();
    await expectAnswer(page, /straggler is rank 679:.*1,024 ranks/);
    assert.equal(queryOf(page).by, 'rank');
  });

  await t.test('threads says which input would supply them', async (step) => {
    const page = await open(step, `view=threads&run=${plain[0]}`);
    assert.match(await page.locator('.answer').textContent(), /no times by thread.*experiment folder/);
  });

  await t.test('scaling names what loses the most, and turns weak', async (step) => {
    const page = await open(step, `view=scaling&runs=${await server.add('scaling.json', scalingRuns())}`);
    await expectAnswer(page, /8 threads.*3\.67× as fast.*46%.*setup loses the most: 3\.5\ss.*Its work is serial/);
    assert.deepEqual((await gridRows(page))[1].slice(0, 3), ['stream', 'app', '3.00']);
    await screenshot(page, 'scaling');
    await page.getByRole('button', { name: 'Weak' }).click();
    await expectAnswer(page, /takes 12\ss against 44\ss/);
  });

  await t.test('scaling takes the counts that reports lack', async (step) => {
    const page = await open(step, `view=scaling&runs=${plain}`);
    await expectAnswer(page, /different counts/);
    await page.getByRole('spinbutton').first().fill('1');
    await page.getByRole('spinbutton').last().fill('4');
    await page.keyboard.press('Enter');
    await expectAnswer(page, /On 4 threads.*2\.00× as fast.*50%/);
    assert.equal(queryOf(page).threads, '1,4');
  });

  await t.test('history marks the step, and a click on it compares with the run before', async (step) => {
    const page = await open(step, 'view=history');
    await page.getByRole('link', { name: 'tide (7)' }).click();
    await expectAnswer(page, /last step is night 5 \(c5\), with 40% more time/);
    await screenshot(page, 'history');
    const ring = await page.locator('.chart circle.line').boundingBox();
    await page.mouse.click(ring.x + ring.width / 2, ring.y + ring.height / 2);
    await page.waitForURL(/view=compare/);
    assert.equal(queryOf(page).runs, `${nights[3]},${nights[4]}`);
  });

  await t.test('the top bar’s search leads to a function’s runs and its history', async (step) => {
    const page = await open(step, 'view=runs');
    await page.getByRole('searchbox', { name: 'Find a function in all runs' }).fill('flux');
    await page.keyboard.press('Enter');
    await page.getByRole('link', { name: '7 runs' }).click();
    await expectAnswer(page, /flux is in 7 runs of tide/);
    await settled(page);
    await screenshot(page, 'search');
    await page.getByRole('link', { name: 'History' }).first().click();
    await expectAnswer(page, /flux takes 12\.0\ss in night 7.*50% more time/);
  });
});

test('history labels runs of one minute by their commits', async (t) => {
  const server = await startServer(t);
  for (const [commit, time] of Object.entries({ abc1234: 8, def5678: 4 }))
    await server.add('a.csv', plainTable(time), { project: 'tide', commit, date: '2026-03-01T10:00:00Z' });
  const page = await openPage(t, `${server.url}?view=history&project=tide`);
  await page.locator('.chart svg text', { hasText: 'def5678' }).waitFor();
  assert.equal(await page.locator('.chart svg text', { hasText: '2026-03-01' }).count(), 0);
});
