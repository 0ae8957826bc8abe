/* The picture for many runs, as more columns of their table: a stacked bar each, and a heat grid of the changes. */
import { OTHER_COLOR, seriesColor } from '../../colors.js';
import { h } from '../../dom.js';
import { MISSING, known, signed } from '../../format.js';
import { measureOf } from '../../measures.js';
import { distinct } from '../../names.js';
import { deltaOf, heatProps, labelOf } from './figures.js';
import { openHref } from './state.js';

/** @import { RunColumn } from './runs.js' */
/** @import { Comparison, Page } from './types.js' */

/** How many of the most changed rows the heat grid has; compare.css hides the last in a narrow window. */
export const HEAT_ROWS = 8;

/** @param {Comparison} comparison */
function layersOf({ stack }) {
  /** @type {Record<string, string>} */
  const greys = { other: OTHER_COLOR, remainder: 'var(--border)' };
  return stack.map((layer, index) => ({ ...layer, color: greys[layer.kind] ?? seriesColor(index) }));
}

/**
 * @param {Page} page
 * @param {Comparison} comparison
 * @returns {RunColumn}
 */
export function stackColumn(page, comparison) {
  const layers = layersOf(comparison);
  const { format, label } = measureOf(comparison);
  const totals = comparison.runs.map((_, at) => layers.reduce((sum, { values }) => sum + Math.max(0, values[at]), 0));
  const longest = Math.max(...totals);
  /** @param {number} at */
  const spans = (at) =>
    layers
      .filter(({ values }) => values[at] > 0)
      .map(({ key, label: name, values, color }) =>
        h('a', {
          href: openHref(page, key),
          tabindex: -1,
          title: `${name}: ${format(values[at])}`,
          style: { width: `${(100 * values[at]) / longest}%`, background: color },
        }),
      );
  return {
    heading: `${label} by ${comparison.by}`,
    class: 'stack-cell',
    cell: (_, at) => h('span', { class: 'stacked', 'aria-hidden': true }, spans(at)),
  };
}

/**
 * @param {Page} page
 * @param {Comparison} comparison
 */
export function stackLegend(page, comparison) {
  const entries = layersOf(comparison).map(({ key, name, label, color }) =>
    h(
      key ? 'a' : 'span',
      { href: openHref(page, key), title: name },
      h('span', { class: 'swatch', style: { background: color } }),
      h('span', { class: 'clip' }, label),
    ),
  );
  return h('div', { class: 'stack-legend' }, entries);
}

/**
 * The baseline's line holds its own figures, and every other line the change from them.
 * @param {Page} page
 * @param {Comparison} comparison
 * @returns {RunColumn[]}
 */
export function heatColumns(page, comparison) {
  const { value, format, tick } = measureOf(comparison);
  const { rows, by } = comparison;
  const labels = distinct(
    rows.map((row) => labelOf(by, row, 24)),
    (index) => rows[index].module,
  );
  return rows.map((row, index) => {
    const label = labels[index];
    const before = row[value][comparison.baseline];
    return {
      heading: h(
        'a',
        { href: openHref(page, row.key) },
        label.split(/(?<=_|::)/).map((part) => [part, h('wbr')]),
      ),
      help: `${row.name}\nIts change from the baseline. The colour is deepest at twice or half the time.`,
      class: `heat-cell heat-${index}`,
      cell: (_, at) =>
        at === comparison.baseline
          ? h('span', { class: 'heat muted' }, known(before) ? format(before) : 'absent')
          : h(
              'span',
              heatProps(comparison, row, at),
              known(row[value][at]) || row.status[at] ? signed(deltaOf(comparison, row, at), tick) : MISSING,
            ),
    };
  });
}
