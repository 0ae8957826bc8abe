/* Buttons and fields. Each has a `data-focus`, by which it keeps the focus when its view is rendered again. */
import { classes, h } from '../dom.js';
import { saved } from '../url.js';
import { icon } from './icons.js';

/** @import { Child } from '../dom.js' */
/** @import { IconName } from './icons.js' */

/**
 * @typedef {object} ButtonOptions
 * @property {string} [kind] classes: "primary", "quiet", "danger"
 * @property {IconName} [icon]
 * @property {boolean} [iconOnly] the label becomes a tooltip
 * @property {string} [title]
 * @property {boolean} [disabled]
 * @property {boolean} [download] for links to files
 */

/** @typedef {{value: string, label: string, title?: string}} Option */

const TYPING_PAUSE_MS = 120;

/**
 * @template {'a' | 'button'} T
 * @param {T} tag
 * @param {string} label
 * @param {ButtonOptions} options
 * @param {import('../dom.js').Props} props
 */
function buttonLike(tag, label, { kind, icon: name, iconOnly, title }, props) {
  const shared = {
    class: classes('button', kind, iconOnly && 'icon-only'),
    title: title ?? (iconOnly ? label : null),
    'aria-label': iconOnly ? label : null,
    'data-focus': label,
  };
  return h(tag, { ...shared, ...props }, name && icon(name), !iconOnly && label);
}

/**
 * If `onClick` fails, its message is shown as a toast.
 * @param {string} label
 * @param {(event: MouseEvent) => unknown} onClick
 * @param {ButtonOptions} [options]
 */
export function button(label, onClick, options = {}) {
  return buttonLike('button', label, options, { type: 'button', disabled: options.disabled, onclick: onClick });
}

/**
 * @param {string} label
 * @param {string} href
 * @param {ButtonOptions} [options]
 */
export function linkButton(label, href, options = {}) {
  return buttonLike('a', label, options, { href, download: options.download });
}

/**
 * For a control whose other choices a saved file does not hold: there it only shows what was chosen.
 * @template {HTMLElement} T
 * @param {T} control
 */
export function fixedIfSaved(control) {
  for (const each of saved ? [control, ...control.querySelectorAll('button')] : []) each.toggleAttribute('disabled', true);
  return control;
}

/**
 * A drop-down list. `label` is for screen readers; show one with `labelled`.
 * @param {string} label
 * @param {Option[]} options
 * @param {string} value
 * @param {(value: string) => void} onChange
 */
export function select(label, options, value, onChange) {
  const element = h(
    'select',
    { class: 'input', 'aria-label': label, 'data-focus': label },
    options.map((option) => h('option', { value: option.value, selected: option.value === value }, option.label)),
  );
  element.addEventListener('change', () => onChange(element.value));
  return element;
}

/**
 * A few choices side by side.
 * @param {string} label
 * @param {Option[]} options
 * @param {string} value
 * @param {(value: string) => void} onChange
 */
export function segmented(label, options, value, onChange) {
  const buttons = options.map((option) =>
    h(
      'button',
      {
        type: 'button',
        title: option.title,
        'aria-pressed': option.value === value,
        'data-focus': `${label}:${option.value}`,
        onclick: () => onChange(option.value),
      },
      option.label,
    ),
  );
  return h('div', { class: 'segmented', role: 'group', 'aria-label': label }, buttons);
}

/**
 * @param {string} label
 * @param {boolean} checked
 * @param {(checked: boolean) => void} onChange
 * @param {string} [title]
 */
export function checkbox(label, checked, onChange, title) {
  const input = h('input', { type: 'checkbox', checked, 'data-focus': label });
  input.addEventListener('change', () => onChange(input.checked));
  return h('label', { class: 'checkbox', title }, input, label);
}

/**
 * Calls `onSearch` when typing pauses. `show` puts a value from the URL in the box.
 * @param {string} label
 * @param {string} value
 * @param {(value: string) => void} onSearch
 */
export function searchBox(label, value, onSearch) {
  const props = { class: 'input', type: 'search', placeholder: label, 'aria-label': label, 'data-focus': label };
  const input = h('input', { ...props, value });
  let timer = 0;
  const search = () => {
    delete input.dataset.typing;
    if (input.isConnected) onSearch(input.value.trim());
  };
  /** @param {Event} event */
  const wait = (event) => {
    clearTimeout(timer);
    input.dataset.typing = 'true';
    if (!(event instanceof InputEvent && event.isComposing)) timer = setTimeout(search, TYPING_PAUSE_MS);
  };
  for (const type of ['input', 'compositionend']) input.addEventListener(type, wait);
  /** @param {string} shown */
  const show = (shown) => {
    if (!input.dataset.typing && input.value.trim() !== shown) input.value = shown;
  };
  return Object.assign(h('span', { class: 'search' }, icon('search'), input), { show });
}

/**
 * Lets typing go on in the field that has replaced another: the caret and any keys not yet searched for move over.
 * @param {HTMLInputElement} old
 * @param {HTMLInputElement} successor
 */
export function carryOver(old, successor) {
  if (successor.selectionStart === null) return;
  if (old.dataset.typing || old.value.trim() === successor.value) successor.value = old.value;
  if (old.dataset.typing) successor.dispatchEvent(new Event('input'));
  const { length } = successor.value;
  if (successor.value !== old.value) successor.setSelectionRange(length, length);
  else successor.setSelectionRange(old.selectionStart, old.selectionEnd, old.selectionDirection ?? undefined);
}

/**
 * A control with a word before it, for a toolbar.
 * @param {string} label
 * @param {Child} control
 */
export const labelled = (label, control) => h('span', { class: 'labelled' }, label, control);

/**
 * A text field with its label above, for a form.
 * @param {string} label
 * @param {import('../dom.js').Props} props
 */
export function field(label, props) {
  return h('label', { class: 'field' }, h('span', null, label), h('input', { class: 'input', ...props }));
}
