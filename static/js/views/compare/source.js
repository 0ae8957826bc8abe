/* What call stacks tell of an open row: who called it, and its source in both runs with the edit marked. */
import { card } from '../../components/layout.js';
import { classes, h, whenShown } from '../../dom.js';
import { known, plural, signed } from '../../format.js';
import { figureTable } from '../../insight/table.js';
import { measureOf } from '../../measures.js';
import { tone } from './figures.js';

/** @import { ComparedLine, Comparison, Page, Pair, RowDetails } from './types.js' */

const LISTED_CALLERS = 8;
/** Lines that took less than this share of the hottest, and were not edited, are folded but for a few around others. */
const LEAST_SHARE = 0.05;
const CONTEXT_LINES = 2;
const FEWEST_FOLDED = 4;

/** @param {Pair} pair */
const changeOf = ({ before, after }) => (after ?? 0) - (before ?? 0);

/**
 * @param {Comparison} comparison
 * @param {Pair} pair
 */
const changeFigure = (comparison, pair) =>
  h('span', { class: tone(changeOf(pair), pair.within_noise) }, signed(changeOf(pair), measureOf(comparison).formatDelta));

/**
 * A caller opens with its callees, so that its source shows the line of the call.
 * @param {Page} page
 * @param {Comparison} comparison
 * @param {RowDetails} row
 */
export function callersCard(page, comparison, { callers = [] }) {
  if (!callers.length) return null;
  const { runs, baseline, focus } = comparison;
  const { format } = measureOf(comparison);
  const lines = callers.slice(0, LISTED_CALLERS).map(({ key, label, name, ...pair }) => {
    const href = key && page.href({ key, selected: key, functions: 'auto', pairing: 'source', time: 'total' });
    return [
      h('div', { class: 'clip' }, h(href ? 'a' : 'span', { href, title: name }, label)),
      format(pair.before),
      format(pair.after),
      changeFigure(comparison, pair),
    ];
  });
  const actions = callers.length > LISTED_CALLERS && h('span', { class: 'muted' }, `The ${LISTED_CALLERS} largest changes`);
  const table = figureTable(['Called from', runs[baseline].name, runs[focus].name, 'Change'], lines);
  return card({ title: 'Where its change comes from', actions }, h('div', { class: 'nest' }, table));
}

/**
 * Neighbouring lines that are all shown, or all folded.
 * @param {ComparedLine[]} lines
 * @param {(line: ComparedLine) => boolean} matters
 */
function stretches(lines, matters) {
  /** @type {{isShown: boolean, lines: ComparedLine[]}[]} */
  const all = [];
  lines.forEach((line, at) => {
    const isShown = lines.slice(Math.max(0, at - CONTEXT_LINES), at + CONTEXT_LINES + 1).some(matters);
    if (all.at(-1)?.isShown !== isShown) all.push({ isShown, lines: [] });
    all.at(-1)?.lines.push(line);
  });
  return all;
}

/**
 * @param {Comparison} comparison
 * @param {RowDetails} row
 */
export function sourceCard(comparison, { lines = [] }) {
  if (!lines.some((line) => line.text)) return null;
  const { runs, baseline, focus, time } = comparison;
  const { format } = measureOf(comparison);
  const inBoth = lines.some((line) => line.line_before) && lines.some((line) => line.line_after);
  /** @param {ComparedLine} line */
  const editOf = (line) => inBoth && (!line.line_before ? 'added' : !line.line_after && 'removed');
  /** @param {ComparedLine} line */
  const sizeOf = (line) => Math.max(line.before ?? 0, line.after ?? 0);
  const least = LEAST_SHARE * lines.reduce((most, line) => Math.max(most, sizeOf(line)), 0);
  const mostChanged = lines.reduce((most, line) => (Math.abs(changeOf(line)) > Math.abs(changeOf(most)) ? line : most));
  /** @param {ComparedLine} line */
  const lineRow = (line) => {
    const edit = editOf(line);
    return h(
      'tr',
      { class: classes(edit, line === mostChanged && 'most-changed') },
      [line.before, line.after].map((value) => h('td', { class: 'number' }, known(value) && value > 0 && format(value))),
      h('td', { class: 'number' }, sizeOf(line) > 0 && changeFigure(comparison, line)),
      [line.line_before, line.line_after].map((number) => h('td', { class: 'number line-number' }, number)),
      h('td', { class: 'edit-mark', title: edit }, edit && (edit === 'added' ? '+' : '−')),
      h('td', { class: 'source-text' }, line.text),
    );
  };
  const bodies = stretches(lines, (line) => Boolean(editOf(line)) || sizeOf(line) > least).map((stretch) => {
    if (stretch.isShown || stretch.lines.length < FEWEST_FOLDED) return h('tbody', null, stretch.lines.map(lineRow));
    const unfold = () => {
      body.replaceChildren(...stretch.lines.map(lineRow));
      body.focus({ preventScroll: true });
    };
    const more = h('button', { type: 'button', class: 'button inline', onclick: unfold }, `Show ${plural(stretch.lines.length, 'line')}`);
    const body = h('tbody', { tabindex: -1 }, h('tr', { class: 'folded' }, h('td', { colspan: 6 }), h('td', null, more)));
    return body;
  });
  const head = h(
    'tr',
    null,
    [runs[baseline].name, runs[focus].name, 'Change'].map((text) => h('th', { class: 'number', title: text }, h('span', { class: 'clip' }, text))),
    h('th', { class: 'number', colspan: 2 }, 'Line'),
    h('th', { colspan: 2 }),
  );
  const [added, removed] = ['added', 'removed'].map((edit) => lines.filter((line) => editOf(line) === edit).length);
  const edits = added + removed ? `${plural(added, 'line')} added, ${removed} removed` : inBoth && 'Not edited';
  const table = h('table', { 'aria-label': 'Source in both runs' }, h('thead', null, head), bodies);
  const scroller = h('div', { class: 'compared-source', tabindex: 0 }, table);
  whenShown(scroller, () => {
    const line = /** @type {HTMLElement | null} */ (table.querySelector('.most-changed'));
    if (line && line.offsetTop + line.offsetHeight > scroller.clientHeight) scroller.scrollTop = line.offsetTop - scroller.clientHeight / 2;
  });
  return card(
    { title: time === 'total' ? 'Its source, with callees' : 'Its source', actions: h('span', { class: 'muted' }, edits) },
    scroller,
  );
}
