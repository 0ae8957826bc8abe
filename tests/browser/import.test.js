// The import form.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { addWorkedExample } from '../http/insight-run.js';
import { folderOf, rankFile } from '../http/rank-files.js';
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
  await page.locator('.drop-zone.chosen', { hasNotText: 'Looking' }).waitFor();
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

  await choose(page, 'Choose files', [file('a.csv', TABLE), file('b.csv', TABLE.replace('3', '2'))]);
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

test('a folder of two jobs’ ranks gives two runs, named by their jobs', async (t) => {
  const { page } = await openForm(t);
  const ranks = ['7', '8'].flatMap((job) => [0, 1, 2].map((number) => [`job-${job}-rank-${number}`, rankFile({ number, count: 3, job })]));
  await choose(page, 'Choose a folder', folderOf(Object.fromEntries(ranks.slice(0, -1))));
  const outcome = await submit(page);
  assert.match(outcome, /2 runs.*job-7\/tide.*job-8\/tide/s);
  assert.match(outcome, /rank 2 of 3 is missing/);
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

test('a second choice adds to the first, and labels of one report are not left for the next', async (t) => {
  const { page } = await openForm(t);
  await choose(page, 'Choose files', file('a.csv', TABLE));
  await choose(page, 'Choose files', file('a.csv', `${TABLE}more,1\n`));
  await page.getByText('2 files').waitFor();
  const labels = { Project: 'demo', 'Run name': 'x', Commit: 'abc', 'Date measured': '2026-03-01' };
  for (const [label, value] of Object.entries(labels)) await page.getByLabel(label).fill(value);
  assert.match(await submit(page), /Imported 2 runs/);
  const left = await Promise.all(Object.keys(labels).map((label) => page.getByLabel(label).inputValue()));
  assert.deepEqual(left, ['demo', '', '', '']);
});

test('new, stored and restored runs are told apart, with ignored labels, also after Back', async (t) => {
  const { page, server } = await openForm(t);
  const files = ['1', '2', '3'].map((time) => file(`t${time}.csv`, `${TABLE}more,${time}\n`));
  await choose(page, 'Choose files', files.slice(0, 2));
  await submit(page);
  await fetch(new URL('api/v1/runs/1', server.url), { method: 'DELETE' });
  await choose(page, 'Choose files', files);
  await page.getByLabel('Commit').fill('abc');
  const expected = /Imported 1 run\. 1 run came back from the trash\. 1 run was here already.*commit .* not applied/s;
  assert.match(await submit(page), expected);
  await screenshot(page, 'imported-mixed');
  await page.getByRole('link', { name: 't3' }).click();
  await settled(page);
  await page.goBack();
  assert.match(await page.textContent('.outcome:has(.answer)'), expected);
});

test("a proxy's timeout is not taken for a refusal", async (t) => {
  const { page } = await openForm(t, { allowErrors: /504/ });
  await page.route(/\/imports\?/, (route) => route.fulfill({ status: 504, body: 'Gateway Timeout' }));
  await page.getByLabel('Or paste').fill(TABLE);
  assert.match(await submit(page), /may or may not have finished.*send it again/s);
});

test('failures of an import that ends on another page wait to be seen', async (t) => {
  const { page } = await openForm(t);
  const held = new Promise((resolve) => page.route(/\/imports\?/, resolve));
  await page.getByLabel('Or paste').fill(TABLE);
  await page.getByRole('button', { name: 'Import', exact: true }).click();
  await page.getByRole('link', { name: 'Runs' }).first().click();
  await settled(page);
  const runs = [{ id: 1, name: 'good', report: 1, status: 'new', ignored: [] }];
  await (await held).fulfill({ json: { runs, warnings: [], failures: [{ path: 'bad.csv', message: 'cut off' }] } });
  assert.match(await page.textContent('.toast:has(button)'), /1 other report could not be read/);
  await page.getByRole('button', { name: 'Details' }).click();
  assert.match(await page.textContent('.outcome .error'), /bad\.csv: cut off/);
});

test("an old experiment's folder keeps its program's name, and is the same report as its archive", async (t) => {
  const { page, server } = await openForm(t);
  const parent = temporaryFolder();
  const folder = path.join(parent, 'old');
  fs.cpSync(new URL('../fixtures/experiment/2.12-serial', import.meta.url), folder, { recursive: true });
  fs.mkdirSync(path.join(folder, 'RESULTS/heat_one_html'), { recursive: true });
  fs.writeFileSync(path.join(folder, 'RESULTS/heat_one_html/index.html'), '<html></html>');
  await choose(page, 'Choose a folder', folder);
  assert.match(await submit(page), /Imported old/);
  assert.equal((await server.get('/runs/1')).executable, 'heat');
  execFileSync('tar', ['-C', parent, '-czf', `${folder}.tgz`, 'old']);
  await choose(page, 'Choose files', `${folder}.tgz`);
  assert.match(await submit(page), /here already/);
});

async function drop(page, dropped) {
  const devTools = await page.context().newCDPSession(page);
  const data = { items: [], files: [dropped], dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop'])
    await devTools.send('Input.dispatchDragEvent', { type, x: 600, y: 300, data });
}

async function dropFolder(page) {
  await drop(page, reportFolder());
  assert.match(await page.textContent('.drop-zone.chosen'), /results\/1 file, .* 1 other will not be sent/);
}

test('a folder dropped on the dashboard goes to the form', async (t) => {
  const server = await startServer(t);
  const page = await openPage(t, server.url);
  await dropFolder(page);
  assert.match(await submit(page), /Imported sample\./);
});

test("a build's log, dropped on a run's page or chosen from its menu, shows on the loop's page", async (t) => {
  const server = await startServer(t);
  const { id, keys } = await addWorkedExample(server);
  const page = await openPage(t, `${server.url}?view=row&run=${id}&key=${keys[2]}`, { allowErrors: /422/ });
  const log = path.join(temporaryFolder(), 'build.log');
  fs.writeFileSync(log, 'solve.c:11:3: optimized: loop vectorized <b>\nsolve.c:12:3: missed: not inlinable\n');
  await drop(page, log);
  assert.match(await page.textContent('.card:has(.remarks)'), /opinion.*solve\.c:11Doneloop vectorized <b>1 more remark/);
  assert.match(await page.textContent('.toast'), /Attached 2 remarks to 1 loop/);

  await page.getByRole('button', { name: /^Actions for/ }).click();
  await page.getByRole('button', { name: /compiler’s remarks/ }).click();
  await page.getByLabel('Build log').setInputFiles(file('empty.log', 'cc -c solve.c\n'));
  await page.getByRole('button', { name: 'Add', exact: true }).click();
  assert.match(await page.textContent('dialog .error'), /holds no compiler's remarks/);
  await screenshot(page, 'remarks-dialog');
  await page.getByLabel('Build log').setInputFiles(file('new.log', "solve.c:11:3: missed: couldn't vectorize loop\n"));
  await page.getByRole('button', { name: 'Add', exact: true }).click();
  assert.doesNotMatch(await page.textContent('.remarks:has-text("couldn")'), /Done/);
});

test("a folder dropped on a run's page goes to the form, for the run's project", async (t) => {
  const server = await startServer(t);
  const page = await openPage(t, `${server.url}?view=loops&run=${await addSample(server)}`);
  await dropFolder(page);
  assert.equal(await page.getByLabel('Project').inputValue(), 'demo');
});
