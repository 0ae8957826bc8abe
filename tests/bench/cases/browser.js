// In Chromium: the time to a usable tree, and each action on a grid of 20,000 rows.
import assert from 'node:assert/strict';
import { pathToFileURL } from 'node:url';
import { BINARY, launchBrowser, settled, temporaryFolder } from '../../browser/harness.js';
import { profiles } from '../generate.js';
import { median, output, reportAgainst, reportSkipped, reportUnder } from '../measure.js';
import { idsUpTo } from '../requests.js';
import { storeRuns, withServer } from '../stored.js';

const REPEATS = 7;
const VIEWPORT = { width: 1920, height: 1080 };
const OUR_ROW = '.grid-window [role="row"]:not([aria-busy])';

/** Runs in the page. Resolves after the frame that shows `selector`, with nothing still loading. */
function watchFor(selector) {
  const nextFrame = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  globalThis.shown = async () => {
    do await nextFrame();
    while (document.readyState !== 'complete' || !document.querySelector(selector) || document.querySelector('[aria-busy="true"]'));
    return performance.now();
  };
  globalThis.firstShown = globalThis.shown();
}

async function timeNavigations(browser, url, selector, { cached }) {
  const times = [];
  let page;
  for (let repeat = 0; repeat <= REPEATS; repeat++) {
    if (!page || !cached) {
      await page?.close();
      page = await browser.newPage({ viewport: VIEWPORT });
      await page.addInitScript(watchFor, selector);
    }
    await page.goto(url);
    times.push(await page.evaluate(() => globalThis.firstShown));
  }
  await page.close();
  return median(times.slice(1));
}

async function navigation(browser) {
  const theirPage = process.env.BENCH_ONEVIEW_PAGE;
  const data = theirPage ? temporaryFolder() : await storeRuns(profiles(1, 1700));
  if (theirPage) await output([BINARY, 'import', '--data', data, theirPage]);
  if (!theirPage) reportSkipped("a usable tree, against ONE View's page", 'BENCH_ONEVIEW_PAGE is not set');
  await withServer(data, async (api, server) => {
    const rows = (await server.get('/runs/1/tree?open=all&limit=1')).total.toLocaleString('en');
    for (const cached of [true, false]) {
      const work = `a usable tree of ${rows} rows${cached ? '' : ', first visit'}`;
      const ours = await timeNavigations(browser, `${server.url}?view=functions&run=1`, OUR_ROW, { cached });
      const theirs = theirPage && (await timeNavigations(browser, pathToFileURL(theirPage).href, 'tr[id^="_tr_"]', { cached }));
      if (theirs) reportAgainst(work, ours, "ONE View's page", theirs, 5);
      else reportUnder(work, ours, 'ms');
    }
  });
}

/** Runs in the page. Times one action, which must change the rows on show, to the frame that shows them. */
async function timeAction([action, repeat]) {
  const rowsText = () => document.querySelector('.grid-window').textContent;
  const button = (name) => [...document.querySelectorAll('button')].find((each) => each.textContent.trim() === name);
  const before = rowsText();
  let start = performance.now();
  if (action === 'scroll') {
    const scroller = document.querySelector('.grid-scroller');
    scroller.scrollTo(((repeat + 1) * 700) % 3000, (scroller.scrollHeight * (repeat + 1)) / 9);
  } else if (action === 'sort') {
    document.querySelector('.grid-scroller').scrollLeft = 0;
    const headings = document.querySelectorAll('.grid-head > :last-child [role="columnheader"] > button');
    headings[2 + repeat].click();
  } else if (action === 'search') {
    const input = document.querySelector('main input[type="search"]');
    input.value = `_${repeat + 1}`;
    input.dispatchEvent(new Event('input'));
    // The box waits for a pause in typing, which is not counted.
    await new Promise((resolve) => globalThis.navigation.addEventListener('navigate', resolve, { once: true }));
    start = performance.now();
  } else {
    button(action).click();
  }
  let end;
  do end = await globalThis.shown();
  while (rowsText() === before && end - start < 10_000);
  return rowsText() === before ? null : end - start;
}

async function timeActions(browser, url, label, actions) {
  const page = await browser.newPage({ viewport: VIEWPORT });
  await page.addInitScript(watchFor, OUR_ROW);
  for (const action of actions) {
    await page.goto(url);
    const times = [];
    for (let repeat = 0; repeat < REPEATS; repeat++) {
      await settled(page);
      times.push(await page.evaluate(timeAction, [action, repeat]));
      if (action === 'Expand all') await page.evaluate(timeAction, ['Collapse']);
    }
    assert.ok(!times.includes(null), `${action} changed nothing`);
    reportUnder(`${label}: ${action.toLowerCase()}`, median(times), 'ms', action === 'scroll' ? 80 : 100);
  }
  await page.close();
}

export default async function inBrowser() {
  const browser = await launchBrowser();
  try {
    await navigation(browser);
    // Thirty runs give a time and a change each. Only the tree has rows to expand.
    await withServer(await storeRuns(profiles(30, 20_000), { loopsEvery: 2 }), async (api, { url }) => {
      await timeActions(browser, `${url}?view=compare&runs=${idsUpTo(30)}`, '20,000 x 60 grid', ['scroll', 'sort', 'search']);
      await timeActions(browser, `${url}?view=functions&run=1&open=none`, 'tree of 20,000 functions and as many loops', ['Expand all']);
    });
  } finally {
    await browser.close();
  }
}
