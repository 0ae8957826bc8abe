/* Asks for a run or a comparison as one HTML file to send. */
import { apiUrl } from '../api.js';
import { h } from '../dom.js';
import { button } from './controls.js';
import { formDialog } from './dialog.js';

/**
 * @param {string} path the route that makes the file
 * @param {import('../url.js').Query} [query]
 */
export function downloadHtmlButton(path, query) {
  /** @param {FormData} values */
  const onSubmit = (values) => h('a', { href: apiUrl(path, { ...query, source: !values.has('source') && 0 }), download: true }).click();
  const ask = () =>
    formDialog(
      { title: 'Download as HTML', submit: 'Download', onSubmit },
      h('p', { class: 'muted' }, 'One file with these pages. It opens in a browser with no server or network, so it can be mailed.'),
      h('label', { class: 'checkbox' }, h('input', { type: 'checkbox', name: 'source', checked: true }), 'Include source code and assembly'),
    );
  return button('Download as HTML…', ask, { kind: 'quiet', icon: 'download' });
}
