/* Starts the page: builds the frame and shows whatever the URL names. */
import { get } from './api.js';
import { loadingState } from './components/states.js';
import { h } from './dom.js';
import { startRouter } from './shell/router.js';
import { topBar } from './shell/top-bar.js';
import { HOME, saved } from './url.js';

/** @import { Metric } from './types.js' */

async function loadSite() {
  const [session, catalogue] = await Promise.all([get('/session'), get('/metrics')]);
  const metrics = new Map(catalogue.rows.map((/** @type {Metric} */ metric) => [metric.key, metric]));
  document.body.prepend(topBar(session));
  return { session, metrics };
}

if (saved && !location.search) history.replaceState(null, '', HOME + saved.start);
const header = h('div');
const main = h('main', { tabindex: -1 }, loadingState());
document.body.append(header, main);
startRouter({ header, main, site: loadSite() });
