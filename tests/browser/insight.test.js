import assert from 'node:assert/strict';
import { test } from 'node:test';
import { millRun } from '../http/causes-run.js';
import { FUNCTIONS_ONLY, addWorkedExample } from '../http/insight-run.js';
import { gridRows, openPage, queryOf, screenshot, settled, startServer } from './harness.js';

const answerOf = async (page) => (await page.locator('.answer').textContent()).replaceAll('\u00a0', ' ');

/** Clicks with the mouse, since a chart finds its target from where the pointer is. */
async function clickLabel(page, text) {
  const box = await page.locator('.chart text', { hasText: text }).first().boundingBox();
  await page.mouse.click(box.x + 4, box.y + 4);
}

test('the overview, what-if and row pages', async (t) => {
  const server = await startServer(t);
  const { id, keys } = await addWorkedExample(server);
  const open = (step, view, rest = '') => openPage(step, `${server.url}?view=${view}&run=${id}${rest}`);

  await t.test('the overview opens with the first finding, which links to its row', async (step) => {
    const page = await open(step, 'overview');
    assert.match(await answerOf(page), /setup runs for 40 s on one thread out of 4.*up to 30\ss of the 100 s/);
    assert.equal(await page.locator('.finding').count(), 2);
    assert.equal(await page.locator('.finding .alternative').count(), 1);
    await screenshot(page, 'overview');
    await page.locator('.finding').getByRole('link', { name: 'setup', exact: true }).click();
    await page.getByRole('heading', { name: 'setup', exact: true }).waitFor();
  });

  await t.test('the icicle zooms, keeps the zoom in the URL and opens a row', async (step) => {
    const page = await open(step, 'overview');
    await clickLabel(page, /^solve[^,.]*$/);
    await page.getByRole('link', { name: 'Show the whole run' }).waitFor();
    await page.reload();
    await page.getByRole('link', { name: 'Show the whole run' }).waitFor();
    assert.equal(await page.locator('.chart text', { hasText: 'setup' }).count(), 0);
    await clickLabel(page, 'solve.c:11');
    await page.locator('.code-panel').waitFor();
    assert.equal(queryOf(page).key, keys[2]);
  });

  await t.test('ticked loops give a projection that survives a reload and a change of kind', async (step) => {
    const page = await open(step, 'whatif');
    assert.match(await answerOf(page), /2\.50× as fast/);
    const [partial] = await page.locator('.notice.warning').allTextContents();
    assert.match(partial, /missing for 14% of the time in loops/);
    await page.getByRole('checkbox', { name: /Change setup/ }).check();
    await page.locator('.projection', { hasText: '65.0' }).waitFor();
    assert.equal(queryOf(page).loops, keys[3]);
    await page.getByRole('link', { name: /Perfect balance/ }).click();
    await page.locator('.projection', { hasText: '70.0' }).waitFor();
    await page.reload();
    assert.ok(await page.getByRole('checkbox', { name: /Change setup/ }).isChecked());
    await screenshot(page, 'whatif');
    const unlisted = await open(step, 'whatif', `&loops=${keys[3]},l000000000000`);
    assert.match(await unlisted.textContent('.projection'), /^With 1 loop changed/);
  });

  await t.test('a loop shows its analysis, and links source lines to instructions', async (step) => {
    const page = await open(step, 'row', `&key=${keys[2]}`);
    for (const text of ['divide unit', 'Multiply by the inverse.', 'Strided 1', 'main.c:7', 'Own time per thread'])
      assert.ok(await page.getByText(text).first().isVisible(), text);
    await page.getByText('a[i] /= b[i];').hover();
    assert.match(await page.getByRole('group', { name: 'Assembly' }).locator('.linked').textContent(), /vdivpd/);
    await page.getByRole('group', { name: 'Source' }).press('ArrowUp');
    assert.match(await page.getByRole('group', { name: 'Assembly' }).locator('.picked').textContent(), /jne/);
    await screenshot(page, 'loop');
    await page.getByRole('link', { name: 'Colder' }).click();
    await page.getByText('2 of 3 by time').waitFor();
  });

  await t.test('a row says why its time in the lists is not what its threads spent', async (step) => {
    const page = await open(step, 'row', `&key=${keys[2]}`);
    assert.match(await answerOf(page), /71\.4% of all threads’ time, and 50\.0 s of the run’s 100 s on its busiest/);
    assert.ok(await page.getByText(/Lists give it 71\.4.s.*more than any thread/).isVisible());
  });

  await t.test('a long instruction does not push its line number out of sight', async (step) => {
    const page = await open(step, 'row', `&key=${keys[2]}`);
    const pane = page.getByRole('group', { name: 'Assembly' });
    assert.ok(await pane.evaluate((element) => element.scrollWidth <= element.clientWidth));
  });

  await t.test('a run of functions alone says which input would add more', async (step) => {
    const [plain] = await server.add('plain.csv', FUNCTIONS_ONLY);
    const page = await openPage(step, `${server.url}?run=${plain}`);
    assert.match(await answerOf(page), /flux takes the most time: 75%/);
    assert.match(await page.locator('.notice.warning').textContent(), /too short to trust/);
    assert.deepEqual(await page.locator('.hottest-rows a').allTextContents(), ['flux', 'limit']);
    await page.goto(`${server.url}?view=whatif&run=${plain}`);
    assert.match(await page.locator('.state', { hasText: 'Nothing to project' }).textContent(), /No loops\. Import/);
  });
});

test('the pages say why a loop is slow, and why it changed', async (t) => {
  const server = await startServer(t);
  const [[id], [mended]] = [await server.add('a.json', millRun(false)), await server.add('b.json', millRun(true))];
  const page = await openPage(t, `${server.url}?view=overview&run=${id}`);
  assert.equal(await page.locator('[data-rule="memory_wait"] tbody tr').count(), 2);
  await clickLabel(page, 'Memory waits');
  await page.getByRole('combobox', { name: 'Limit' }).waitFor();
  await settled(page);
  assert.deepEqual((await gridRows(page)).map((cells) => cells.includes('Memory waits')), [true, true]);

  await page.goBack();
  await page.locator('[data-rule="dependency"] h3 a').click();
  assert.match(await page.locator('.cause').textContent(), /^Each iteration waits 4 cycles for <b>sum, line 19;/);
  assert.deepEqual(await page.locator('.instruction.blamed .code-text').allTextContents(), ['vaddsd xmm0, xmm0, xmm1']);

  await page.goto(`${server.url}?view=compare&runs=${id},${mended}&by=loop`);
  await page.getByRole('gridcell', { name: 'no longer waits for memory' }).waitFor();
});
