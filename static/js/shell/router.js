/* Keeps the page in step with the URL. The old view stays until the new one is ready. */
import { ApiError, get, isAbort } from '../api.js';
import { acceptDrops, handOver } from '../chosen-files.js';
import { isBuildLog, sendBuildLog } from '../components/build-log.js';
import { carryOver } from '../components/controls.js';
import { errorState } from '../components/states.js';
import { showError } from '../components/toast.js';
import { fill, loadStylesheet } from '../dom.js';
import { EDITED, NAVIGATED, changedHref, currentQuery, href, navigate, readState, reload, upToDate } from '../url.js';
import { VIEWS } from '../view.js';
import { arrive, keepScroll, kept } from '../visit.js';
import { runHeader } from './run-header.js';

/** @import { Metric, Run, Session } from '../types.js' */
/** @import { Params } from '../url.js' */
/** @import { Page, Rendered, View } from '../view.js' */

/** @typedef {{session: Session, metrics: Map<string, Metric>}} Site */
/** @typedef {{header: HTMLElement, main: HTMLElement, site: Promise<Site>}} Frame */

/** @type {{query: Record<string, string>, params: Params, rendered: Rendered} | null} null while one loads */
let shown = null;
let shownPlace = '';
let rendering = new AbortController();

/** The view that the URL names. */
export function currentView() {
  const query = currentQuery();
  return query.view || (query.run ? 'overview' : 'runs');
}

/**
 * @param {string} name
 * @returns {Promise<View>}
 */
async function loadView(name) {
  if (!VIEWS.has(name)) throw new ApiError(404, { error: { message: `There is no page called “${name}”.` } });
  const view = await import(`../views/${name}.js`).catch(async (error) => {
    await get('/session'); // a server that has stopped is the likelier cause, and this says so
    throw error;
  });
  await Promise.all((view.styles ?? []).map(loadStylesheet));
  return view;
}

/**
 * @param {string} name
 * @param {AbortSignal} signal
 * @returns {Promise<Run | null>}
 */
async function loadRun(name, signal) {
  const { run, runs } = currentQuery();
  if (!VIEWS.get(name)?.ofRun || (name === 'modules' && runs)) return null;
  if (!/^\d+$/.test(run)) throw new ApiError(404, { error: { message: 'This address names no run.' } });
  return get(`/runs/${run}`, {}, signal);
}

/**
 * @param {Site} site
 * @param {Params} params
 * @param {Run | null} run
 * @param {AbortSignal} signal
 * @returns {Page & {run: Run | null}}
 */
function makePage(site, params, run, signal) {
  return {
    get state() {
      return readState(params);
    },
    set: (changes, options) => navigate(changedHref(params, changes), options),
    href: (changes) => changedHref(params, changes),
    reload,
    signal,
    ...site,
    run,
  };
}

/**
 * Swaps the content. Within one place, the scroll position and the focus (by `data-focus`) carry over.
 * Elsewhere a selected row takes the focus, so that the arrow keys go on from it.
 * @param {Frame} frame
 * @param {HTMLElement | null} header
 * @param {HTMLElement} content
 */
function swap(frame, header, content) {
  const { run, key, selected } = currentQuery();
  const place = [currentView(), run, key].join();
  const active = document.activeElement;
  const focus = active instanceof HTMLElement && active.dataset.focus;
  const scroll = kept('page')?.top ?? (place === shownPlace ? frame.main.scrollTop : 0);
  shownPlace = place;
  fill(frame.header, header);
  fill(frame.main, content);
  frame.main.ariaBusy = 'false';
  frame.main.scrollTop = scroll;
  if (active?.isConnected && active !== document.body && active !== frame.main) return;
  const successor = focus ? document.querySelector(`[data-focus="${CSS.escape(focus)}"]`) : null;
  const target = successor ?? (selected && content.querySelector('.grid-scroller'));
  (target instanceof HTMLElement ? target : frame.main).focus({ preventScroll: true });
  if (successor instanceof HTMLInputElement && active instanceof HTMLInputElement) carryOver(active, successor);
}

/**
 * Left to itself, a browser would leave the page to show a dropped file. A build's log stays with the run.
 * @param {string | null | undefined} project
 * @param {number | undefined} run
 * @param {AbortSignal} signal
 */
function importDrops(project, run, signal) {
  acceptDrops(signal, async (choosing) => {
    const choice = run && (await choosing);
    if (choice && (await isBuildLog(choice))) {
      await sendBuildLog(run, choice.files.map(({ file }) => file));
      return;
    }
    handOver(choosing);
    navigate(href('import', { project }));
  });
}

/** @param {Frame} frame */
async function render(frame) {
  rendering.abort();
  rendering = new AbortController();
  const { signal } = rendering;
  const name = currentView();
  const query = currentQuery();
  shown = null;
  frame.main.ariaBusy = 'true';
  let header = null;
  try {
    const [site, view, run] = await Promise.all([frame.site, loadView(name), loadRun(name, signal)]);
    signal.throwIfAborted();
    if (site.session.can_edit && name !== 'import') importDrops(run?.project ?? query.project, run?.id, signal);
    const params = view.params ?? {};
    const page = makePage(site, params, run, signal);
    header = run && runHeader({ ...page, run }, name);
    const rendered = await view.render(page);
    signal.throwIfAborted();
    shown = { query, params, rendered };
    document.title = [rendered.title ?? VIEWS.get(name)?.label, run?.name, 'loopscope'].filter(Boolean).join(' · ');
    swap(frame, header, rendered.element);
    keepScroll('page', frame.main, signal);
  } catch (error) {
    if (signal.aborted) return;
    document.title = 'loopscope';
    swap(frame, header, errorState(error));
  }
}

/** @param {Frame} frame */
async function follow(frame) {
  if (!shown) return render(frame);
  const { query: before, params, rendered } = shown;
  const query = currentQuery();
  const changed = Object.keys({ ...before, ...query }).filter((name) => before[name] !== query[name]);
  if (!changed.length) return undefined;
  if (!rendered.update || !changed.every((name) => params[name]?.live)) return render(frame);
  shown.query = query;
  const scroll = kept('page');
  await rendered.update(new Set(changed));
  return scroll && frame.main.scrollTo(scroll);
}

/**
 * Follows links to other views, in HTML or SVG, without loading the page again.
 * @param {MouseEvent} event
 */
function followLink(event) {
  const link = event.target instanceof Element && event.target.closest('a[href]:not([download], [target])');
  if (!link || event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  const url = new URL(link.getAttribute('href') ?? '', location.href);
  if (url.origin !== location.origin || url.pathname !== location.pathname) return;
  event.preventDefault();
  navigate(url.href);
}

/**
 * For a link that is about to be copied or opened in a new tab.
 * @param {Event} event
 */
function refreshLink({ target }) {
  const link = target instanceof Element ? target.closest('a[href^="./"][href*="#"]') : null;
  const address = link?.getAttribute('href');
  if (address) link?.setAttribute('href', upToDate(address) + address.slice(address.indexOf('#')));
}

/** @param {Frame} frame */
export function startRouter(frame) {
  addEventListener('popstate', () => {
    arrive(true);
    dispatchEvent(new Event(NAVIGATED));
  });
  addEventListener(NAVIGATED, () => follow(frame));
  addEventListener(EDITED, () => render(frame));
  addEventListener('click', followLink);
  for (const type of ['pointerdown', 'focusin']) addEventListener(type, refreshLink);
  addEventListener('unhandledrejection', (event) => {
    if (isAbort(event.reason) || event.reason instanceof ApiError) event.preventDefault();
    if (!isAbort(event.reason)) showError(event.reason);
  });
  render(frame);
}
