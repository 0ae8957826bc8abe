// Drives Chromium against a real server. A test fails if its page logs an error.
//
//   const server = await startServer(t);
//   const page = await openPage(t, `${server.url}?view=runs`);
//   await page.getByRole('link', { name: 'Import' }).click();
//   await settled(page);
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { chromium } from 'playwright-core';

export * from '../http/harness.js';

const BROWSERS = ['chromium', 'chromium-browser', 'google-chrome'];
const PATIENCE_MS = 30_000;

function findChromium() {
  const onPath = process.env.PATH.split(path.delimiter).flatMap((folder) =>
    BROWSERS.map((name) => path.join(folder, name)),
  );
  const found = process.env.CHROMIUM ?? onPath.find((file) => fs.existsSync(file));
  assert.ok(found, 'Chromium is not on PATH: install it, or set CHROMIUM');
  return found;
}

/** The caller closes it. */
export function launchBrowser() {
  return chromium.launch({ executablePath: findChromium(), args: ['--disable-gpu', '--disable-quic'] });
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
    await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
  });
  await page.waitForFunction(
    () => document.querySelector('main > :not(.loading)') && !document.querySelector('[aria-busy="true"]'),
  );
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

/** The page's URL parameters. */
export const queryOf = (page) => Object.fromEntries(new URL(page.url()).searchParams);

/** The text of each drawn row of the grid, cell by cell. */
export function gridRows(page) {
  return page
    .locator('.grid-window [role="row"]')
    .evaluateAll((rows) => rows.map((row) => [...row.children].map((cell) => cell.textContent)));
}

/** Saves NAME.png in the folder that SCREENSHOTS names, if it names one. */
export async function screenshot(page, name) {
  if (!process.env.SCREENSHOTS) return;
  await settled(page);
  await page.screenshot({ path: path.join(process.env.SCREENSHOTS, `${name}.png`) });
}
