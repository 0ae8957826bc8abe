// The import form.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { openPage, queryOf, screenshot, settled, startServer, temporaryFolder } from './harness.js';
import { SAMPLE, addSample, runFile } from './sample-run.js';

const TABLE = 'Function,Time (s)\nsolve,3\nassemble,1\n';

async function openForm(t, options) {
  const server = await startServer(t);
  return { server, page: await openPage(t, `${server.url}?view=import`, options) };
}

async function choose(page, buttonName, files) {
  const [chooser] = await Promise.all([
    page.waitForEvent('filechooser'),
    page.getByRole('button', { name: buttonName }).click(),
  ]);
  await chooser.setFiles(files);
  await page.locator('.drop-zone.chosen').waitFor();
}

async function submit(page) {
  await page.getByRole('button', { name: 'Import', exact: true }).click();
  await page.locator('.outcome :is(.answer, .error)').first().waitFor();
  return page.textContent('.outcome');
}

const file = (name, text) => ({ name, mimeType: 'text/plain', buffer: Buffer.from(text) });

/** A folder with a run file in a subfolder, beside a file that no reader wants. */
function reportFolder() {
  const folder = path.join(temporaryFolder(), 'results');
  fs.mkdirSync(path.join(folder, 'deep'), { recursive: true });
  fs.writeFileSync(path.join(folder, 'deep/sample.loopscope.json'), runFile(SAMPLE));
  fs.writeFileSync(path.join(folder, 'env.txt'), 'PASSWORD=kept-at-home\n');
  return folder;
}

test('a chosen file is imported with its labels, and opens', async (t) => {
  const { page, server } = await openForm(t);
  await choose(page, 'Choose files', file('times.csv', TABLE));
  for (const [label, value] of Object.entries({
    Project: 'demo',
    'Run name': 'first',
    Commit: 'abc123',
    'Date measured': '2026-03-01',
  }))
    await page.getByLabel(label).fill(value);
  assert.match(await submit(page), /Imported first\./);
  await screenshot(page, 'imported');
  const [run] = (await server.get('/runs')).rows;
  assert.deepEqual([run.project, run.commit_id, run.date.slice(0, 10)], ['demo', 'abc123', '2026-03-01']);
  await page.getByRole('link', { name: 'Open the run' }).click();
  await settled(page);
  assert.match(await page.textContent('main'), /solve/);
});

test('pasted text is imported once, however often it is sent', async (t) => {
  const { page, server } = await openForm(t);
  for (const expected of [/Imported/, /here already/]) {
    await page.getByLabel('Or paste').fill(TABLE);
    assert.match(await submit(page), expected);
  }
  assert.equal((await server.get('/runs')).total, 1);
});

test('a bad file is refused by name; in a batch, the good ones import and lead to their comparison', async (t) => {
  const { page } = await openForm(t, { allowErrors: /422/ });
  const bad = file('cut.loopscope.json', runFile(SAMPLE).slice(0, 200));
  await choose(page, 'Choose files', bad);
  assert.match(await submit(page), /Nothing was imported.*cut\.loopscope\.json/s);

  await choose(page, 'Choose files', [file('a.csv', TABLE), file('b.csv', TABLE.replace('3', '2')), bad]);
  assert.match(await submit(page), /Imported 2 runs\. 1 other report could not be read.*cut\.loopscope\.json/s);
  await screenshot(page, 'imported-batch');
  await page.getByRole('link', { name: 'Compare the 2 runs' }).click();
  await settled(page);
  assert.match(await page.textContent('main'), /solve/);
});

test('of a chosen folder, only the files that are read are sent', async (t) => {
  const { page } = await openForm(t);
  await choose(page, 'Choose a folder', reportFolder());
  assert.match(await page.textContent('.drop-zone'), /results\/1 file, .* 1 other will not be sent/);
  assert.match(await submit(page), /Imported sample\./);
});

test('the repeats of two reports, imported together, are compared as two columns', async (t) => {
  const { page } = await openForm(t);
  const repeats = (name) => runFile(...[1, 2].map((repeat) => ({ ...SAMPLE, name: `${name} ${repeat}`, repeat })));
  await choose(
    page,
    'Choose files',
    ['a', 'b'].map((name) => file(`${name}.json`, repeats(name))),
  );
  await submit(page);
  await page.keyboard.press('Enter');
  await page.waitForURL(/view=compare/);
  assert.equal(queryOf(page).runs, '1:2,3:4');
});

async function dropFolder(page) {
  const devTools = await page.context().newCDPSession(page);
  const data = { items: [], files: [reportFolder()], dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop'])
    await devTools.send('Input.dispatchDragEvent', { type, x: 600, y: 300, data });
  assert.match(await page.textContent('.drop-zone.chosen'), /results\/1 file, .* 1 other will not be sent/);
}

test('a folder dropped on the dashboard goes to the form', async (t) => {
  const server = await startServer(t);
  const page = await openPage(t, server.url);
  await dropFolder(page);
  assert.match(await submit(page), /Imported sample\./);
});

test("a folder dropped on a run's page goes to the form, for the run's project", async (t) => {
  const server = await startServer(t);
  const page = await openPage(t, `${server.url}?view=loops&run=${await addSample(server)}`);
  await dropFolder(page);
  assert.equal(await page.getByLabel('Project').inputValue(), 'demo');
});
