// Drives Chromium against a real server. A test fails if its page logs an error.
//
//   const server = await startServer(t);
//   const page = await openPage(t, `${server.url}?view=runs`);
//   await page.getByRole('link', { name: 'Import' }).click();
//   await settled(page);
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { chromium } from 'playwright-core';

export * from '../http/harness.js';

// The headless shell starts no browser windows, and so needs half the processor time.
const BROWSERS = ['chromium-headless-shell', 'chromium', 'chromium-browser', 'google-chrome'];
export const PATIENCE_MS = 30_000;
const KEY_PAUSE_MS = 250;
const CLICK_PAUSE_MS = 120;

/** The first of the programs `names` that is on PATH, unless the environment's `variable` names one. */
export function findBrowser(variable, names) {
  const folders = process.env.PATH.split(path.delimiter);
  const onPath = names.flatMap((name) => folders.map((folder) => path.join(folder, name)));
  const found = process.env[variable] ?? onPath.find((file) => fs.existsSync(file));
  assert.ok(found, `${names[0]} is not on PATH: install it, or set ${variable}`);
  return found;
}

/** The caller closes it. */
export function launchBrowser() {
  return chromium.launch({ executablePath: findBrowser('CHROMIUM', BROWSERS), args: ['--disable-gpu', '--disable-quic'] });
}

// One Chromium serves a file's tests in turn, and closes when none has wanted it for a moment.
const IDLE_MS = 1500;
let shared = null;
let users = 0;
let idleTimer;

function borrowBrowser() {
  users++;
  clearTimeout(idleTimer);
  return (shared ??= launchBrowser());
}

function returnBrowser() {
  if (--users) return;
  idleTimer = setTimeout(async () => {
    const closing = shared;
    shared = null;
    await (await closing).close();
  }, IDLE_MS);
}

/** Waits until the view and its grid have loaded what the URL asks for. */
export async function settled(page) {
  await page.waitForFunction(async () => {
    const isReady = () => document.querySelector('main > :not(.loading)') && !document.querySelector('[aria-busy="true"]');
    // A grid or a chart is drawn in the frame after it joins the document.
    for (let quietFrames = 0; quietFrames < 3; quietFrames = isReady() ? quietFrames + 1 : 0)
      await new Promise(requestAnimationFrame);
    return true;
  });
}

/**
 * Opens `url` with no cookies or cache, as a fresh browser would; the page closes with the test `t`.
 * Options: `width`, `height`, `dark`, and `allowErrors`, a pattern for errors that the test provokes.
 */
export async function openPage(t, url, { width = 1280, height = 800, dark = false, allowErrors } = {}) {
  const browser = await borrowBrowser();
  const context = await browser.newContext({
    viewport: { width, height },
    colorScheme: dark ? 'dark' : 'light',
    permissions: ['clipboard-read', 'clipboard-write'],
  });
  context.setDefaultTimeout(PATIENCE_MS);
  const page = await context.newPage();
  const errors = [];
  const record = (text) => allowErrors?.test(text) || errors.push(text);
  page.on('pageerror', (error) => record(error.stack));
  // A request that finds the server stopped, as the test ends, is no fault of the page.
  page.on('console', (line) => {
    if (line.type() === 'error' && !line.text().includes('net::ERR_'))
      record(`${line.text()} (${line.location().url})`);
  });
  t.after(async () => {
    await context.close();
    returnBrowser();
    assert.deepEqual(errors, [], 'the page logged errors');
  });
  await page.goto(url);
  await settled(page);
  return page;
}

/** Types where the focus is, slowly enough for the page to answer between keys. */
export async function typeSlowly(page, text) {
  for (const character of text) {
    await page.keyboard.type(character);
    await sleep(KEY_PAUSE_MS);
  }
  await settled(page);
}

/** A person's double click: the second click lands on whatever is at that spot a moment later. */
export async function clickTwice(locator) {
  const page = locator.page();
  await locator.hover();
  for (const clickCount of [1, 2]) {
    await page.mouse.down({ clickCount });
    await page.mouse.up({ clickCount });
    await sleep(CLICK_PAUSE_MS);
  }
  await settled(page);
}

/** Fails if the page scrolls sideways or a control is cut off by the window. Grids and tabs scroll on their own. */
export async function assertFits(page) {
  await settled(page);
  const outside = await page.evaluate(() => {
    const scrolls = (box) => box.scrollWidth > box.clientWidth + 1;
    const isCut = (control) => control.getBoundingClientRect().right > innerWidth + 1;
    const frames = [document.documentElement, document.querySelector('main')].filter(scrolls);
    const controls = [...document.querySelectorAll('.button, .input')].filter((each) => !each.closest('.grid'));
    return [...frames.map((frame) => frame.tagName), ...controls.filter(isCut).map((each) => each.outerHTML)];
  });
  assert.deepEqual(outside, [], `${page.url()} at ${page.viewportSize().width} pixels`);
}

/** The page's URL parameters. */
export const queryOf = (page) => Object.fromEntries(new URL(page.url()).searchParams);

/** The text of each drawn row of the grid, cell by cell. */
export function gridRows(page) {
  return page
    .locator('.grid-window [role="row"]')
    .evaluateAll((rows) => rows.map((row) => [...row.children].map((cell) => cell.textContent)));
}

/** The text of the file that a chart's save button gives. */
export async function savedSvg(page, button = page.getByRole('button', { name: /as SVG/ })) {
  const [download] = await Promise.all([page.waitForEvent('download'), button.click()]);
  return fs.readFileSync(await download.path(), 'utf8');
}

/** Saves NAME.png in the folder that SCREENSHOTS names, if it names one. */
export async function screenshot(page, name) {
  if (!process.env.SCREENSHOTS) return;
  await settled(page);
  await page.screenshot({ path: path.join(process.env.SCREENSHOTS, `${name}.png`) });
}
