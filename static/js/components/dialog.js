import { fill, h } from '../dom.js';
import { errorText } from '../format.js';
import { button } from './controls.js';
import { notice, spacer, toolbar } from './layout.js';

/** @import { Child } from '../dom.js' */

/**
 * Shows a modal form. If `onSubmit` fails, the form stays open with what was typed and shows why.
 * @param {{title: string, submit: string, onSubmit: (values: FormData) => unknown}} options
 * @param {...Child} content
 */
export function formDialog({ title, submit, onSubmit }, ...content) {
  const problem = h('div', { role: 'alert', hidden: true });
  const buttons = toolbar(
    spacer(),
    button('Cancel', () => dialog.close()),
    h('button', { class: 'button primary' }, submit),
  );
  const form = h('form', { class: 'stack' }, h('h2', null, title), ...content, problem, buttons);
  const dialog = h('dialog', { 'aria-label': title }, form);
  dialog.addEventListener('close', () => dialog.remove());
  form.addEventListener('submit', async (event) => {
    event.preventDefault();
    try {
      await onSubmit(new FormData(form));
      dialog.close();
    } catch (error) {
      problem.hidden = false;
      fill(problem, notice(errorText(error), 'error'));
    }
  });
  document.body.append(dialog);
  dialog.showModal();
  return form;
}
