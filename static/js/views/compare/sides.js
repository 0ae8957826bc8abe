/* One loop as two runs have it: what the analyser found, then the source and the assembly. */
import { codePanel } from '../../components/code-panel.js';
import { card } from '../../components/layout.js';
import { h } from '../../dom.js';
import { MISSING, known, withUnit } from '../../format.js';
import { LIMIT_HELP, limitCell } from '../../insight/limits.js';
import { rowWithFunction } from '../../insight/rows.js';

/** @import { Comparison, Page, RowDetails, Side } from './types.js' */

/** Measured figures differ by this much from run to run, and a figure that one run lacks is no difference. */
const CLOSE_RATIO = 1.05;

/** @param {number[]} values */
const areClose = (values) => !values.every(known) || Math.max(...values) <= CLOSE_RATIO * Math.min(...values);

/**
 * A line for each finding that either side has: its label, and then a text per side.
 * @param {Page} page
 * @param {(Side | null)[]} sides
 */
function findings(page, sides) {
  const metrics = [...page.metrics.values()].filter(
    ({ key, loops_only: ofLoops }) =>
      (ofLoops || key === 'gflops') &&
      sides.some((side) => (key.startsWith('stride_') ? side?.[key] : known(side?.[key]))),
  );
  /** @type {{label: string, help?: string, texts: string[], isClose?: boolean}[]} */
  const lines = metrics.map(({ key, label, help, unit }) => ({
    label,
    help,
    texts: sides.map((side) => withUnit(side?.[key], unit)),
    isClose: areClose(sides.map((side) => side?.[key])),
  }));
  if (sides.some((side) => side?.limit))
    lines.unshift({ label: 'Limit', help: LIMIT_HELP, texts: sides.map((side) => limitCell(side?.limit, side?.limit_basis)?.textContent ?? MISSING) });
  const bottlenecks = sides.map((side) => side?.bottlenecks ?? MISSING);
  if (sides.some((side) => side?.bottlenecks))
    lines.push({ label: 'Bottlenecks', help: 'The busiest units of the processor', texts: bottlenecks });
  return lines;
}

/**
 * The baseline beside the focus. Each side is the row's largest member in that run.
 * @param {Page} page
 * @param {Comparison} comparison
 * @param {RowDetails} row
 */
export function sideBySide(page, { runs, baseline, focus }, row) {
  if (!row.sides) return null;
  const columns = [...new Set([baseline, focus])];
  const sides = columns.map((at) => row.sides?.[at] ?? null);
  const lines = findings(page, sides);
  const cards = sides.map((side, index) => {
    const title = runs[columns[index]].name;
    if (!side) return card({ title }, h('p', { class: 'muted' }, 'This run has no such loop.'));
    const facts = lines.map(({ label, help, texts, isClose }) => {
      const differs = !isClose && sides.every(Boolean) && texts.some((text) => text !== texts[0]);
      return h(
        'div',
        { class: differs ? 'differs' : null, title: help },
        h('dt', null, label),
        h('dd', null, texts[index]),
      );
    });
    const actions = h('span', { class: 'muted clip' }, rowWithFunction(side.run, side));
    return card({ title, actions }, facts.length > 0 && h('dl', { class: 'side-facts' }, facts), codePanel(side));
  });
  return h('div', { class: 'sides' }, cards);
}
