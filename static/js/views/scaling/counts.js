import { card } from '../../components/layout.js';
import { h } from '../../dom.js';

/** @import { Scaling, ScalingPage } from '../scaling.js' */

/**
 * A form for the counts of threads that reports lack or have wrong. They are kept in the URL.
 * @param {ScalingPage} page
 * @param {string[]} runs
 * @param {Scaling} scaling
 */
export function countsCard(page, runs, { points, left_out: leftOut }) {
  const given = page.state.threads.split(',');
  const fields = runs.map((id, index) => {
    const point = points.find(({ ids }) => ids.includes(Number(id)));
    const name = (point ?? leftOut.find((run) => run.id === Number(id)))?.name;
    const props = { id: `threads-${id}`, class: 'input', type: 'number', min: 1, placeholder: point?.threads };
    return { name, input: h('input', { ...props, value: given[index] ?? '' }) };
  });
  /** @param {Event} event */
  const apply = (event) => {
    event.preventDefault();
    const counts = fields.map(({ input }) => input.value && String(input.valueAsNumber));
    page.set({ threads: counts.some(Boolean) ? counts.join() : '', focus: '' });
  };
  const form = h(
    'form',
    { class: 'count-form', onsubmit: apply },
    fields.map(({ name, input }) => [h('label', { class: 'clip', for: input.id }, name), input]),
    h('button', { class: 'button', type: 'submit' }, 'Apply'),
  );
  return card({ title: 'Threads of each run, over all its ranks' }, form);
}
