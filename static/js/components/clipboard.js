import { h } from '../dom.js';
import { toast } from './toast.js';

/**
 * Copies `text` and says so. navigator.clipboard is absent on plain http, where shared servers often run.
 * @param {string} text
 * @param {string} message
 */
export function copyText(text, message) {
  const focused = document.activeElement;
  const source = h('textarea', { readonly: true, style: { position: 'fixed', top: 0, opacity: 0 } }, text);
  document.body.append(source);
  source.select();
  const copied = document.execCommand('copy');
  source.remove();
  if (focused instanceof HTMLElement) focused.focus({ preventScroll: true });
  if (copied) toast(message);
  else prompt('Copy this:', text);
}
