// A ONE View experiment of the largest usual size: a few tables, and 600 MB of pages for single functions.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { fixturePath, temporaryFolder } from '../../http/harness.js';
import { program } from '../generate.js';
import { median, output, peakMemory, reportUnder, reportWithin, timed } from '../measure.js';
import { withServer } from '../stored.js';

const WORK = 'upload of a 600 MB experiment';
const PAGES = 10_000;
const PAGE_BYTES = 60_000;
const REPEATS = 3;

async function packExperiment() {
  const folder = temporaryFolder();
  const pages = path.join(folder, 'heat', 'RESULTS', 'heat_one_html', 'functions');
  fs.cpSync(fixturePath('experiment/2026-mpi'), path.join(folder, 'heat'), { recursive: true });
  fs.mkdirSync(pages, { recursive: true });
  for (let page = 0; page < PAGES; page++) {
    const rows = program(PAGE_BYTES / 100, page).map(({ source, cost }) => `<tr><td>${source}</td><td>${cost.toFixed(2)}</td></tr>`);
    fs.writeFileSync(path.join(pages, `heat_${page}.html`), `<html><table>${rows.join('\n')}`.slice(0, PAGE_BYTES));
  }
  const archive = path.join(folder, 'heat.tar.gz');
  await output(['tar', '-czf', archive, '-C', folder, '--remove-files', 'heat']);
  return archive;
}

export default async function experiment() {
  const archive = await packExperiment();
  const [ours, theirs, memory] = [[], [], []];
  for (let repeat = 0; repeat < REPEATS; repeat++) {
    theirs.push((await timed(() => output(['tar', '-tzf', archive]))).ms);
    await withServer(temporaryFolder(), async (api, server) => {
      const { ms, value } = await timed(() => output(['curl', '-sSf', '-F', `file=@${archive}`, `${api}/imports`]));
      assert.equal(JSON.parse(value).runs.length, 1);
      ours.push(ms);
      memory.push(peakMemory(server.child));
    });
  }
  reportWithin(WORK, median(ours), 'ms', '`tar -tzf`', median(theirs), 3);
  reportUnder(`${WORK}: memory`, median(memory), 'MB', 150);
}
