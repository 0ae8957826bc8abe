/* Sends an import and shows how far it has come. */
import { apiUrl, get, upload } from '../../api.js';
import { button } from '../../components/controls.js';
import { card, spacer, toolbar } from '../../components/layout.js';
import { h } from '../../dom.js';
import { bytes } from '../../format.js';

const POLL_MS = 300;

/** @type {Record<string, string>} */
const PHASES = { unpacking: 'Unpacking…', saving: 'Saving…' };

/**
 * The upload goes on if the user leaves the page for another view.
 * @param {FormData} form
 * @returns {{element: HTMLElement, reply: Promise<{status: number, body: any}>}}
 */
export function transfer(form) {
  const token = crypto.getRandomValues(new Uint32Array(2)).join('');
  const cancelled = new AbortController();
  const label = h('span', null, 'Uploading…');
  const bar = h('progress', { 'aria-label': 'Import progress' });
  const cancel = button('Cancel', () => cancelled.abort());
  let poller = 0;

  /** @type {(text: string, done: number, total: number) => void} */
  const show = (text, done, total) => {
    label.textContent = text;
    if (total) bar.value = done / total;
    else bar.removeAttribute('value');
  };
  const poll = async () => {
    const { phase, done, total } = await get(`/imports/progress/${token}`);
    show(PHASES[phase] ?? 'Reading…', done, total);
  };
  /** @type {(sent: number, total: number) => void} */
  const onProgress = (sent, total) => {
    show(`Uploading: ${bytes(sent)} of ${bytes(total)}`, sent, total);
    if (sent < total || poller) return;
    cancel.disabled = true; // the server has it all, and will finish whatever the browser does
    poller = setInterval(poll, POLL_MS);
  };

  const reply = upload(apiUrl('/imports', { progress: token }), form, onProgress, cancelled.signal);
  return {
    element: card({}, toolbar(label, spacer(), cancel), bar),
    reply: reply.finally(() => clearInterval(poller)),
  };
}
