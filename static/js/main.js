/* Starts the page: builds the frame and shows whatever the URL names. */
import { get } from './api.js';
import { errorState, loadingState } from './components/states.js';
import { fill, h } from './dom.js';
import { currentView, loadView, startRouter } from './shell/router.js';
import { topBar } from './shell/top-bar.js';

/** @import { Metric } from './types.js' */

const header = h('div');
const main = h('main', { tabindex: -1 }, loadingState());
document.body.append(header, main);

// The view's modules load meanwhile. If they fail to, the router says so.
loadView(currentView()).catch(() => {});

try {
  const [session, catalogue] = await Promise.all([get('/session'), get('/metrics')]);
  const metrics = new Map(catalogue.rows.map((/** @type {Metric} */ metric) => [metric.key, metric]));
  document.body.prepend(topBar(session));
  startRouter({ header, main, session, metrics });
} catch (error) {
  fill(main, errorState(error));
}
