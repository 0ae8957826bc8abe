/* A function's callers and callees. */
import { ApiError, get } from '../../api.js';
import { placeOf } from '../../components/code-panel.js';
import { card } from '../../components/layout.js';
import { h } from '../../dom.js';
import { count, known, percent, seconds } from '../../format.js';
import { barCell, figureTable } from '../../insight/table.js';
import { shortName } from '../../names.js';
import { href } from '../../url.js';

/** @import { CodeLine } from '../../components/code-panel.js' */
/** @import { RowPage } from '../row.js' */

/** @typedef {{key: string | null, name: string | null, total_coverage: number, total_time_s: number | null}} Cost */
/**
 * @typedef {Cost & {label: string, file: string | null, line: number | null, inlined: boolean, calls: number | null}} Call
 * @typedef {{key: string | null, label: string, recursive: boolean, callers: Call[], callees: Call[], lines: CodeLine[],
 *   symbols: (Cost & {coverage: number})[]}} Calls
 */

const MOST_CALLS = 200;

/**
 * Null where the run's stacks do not have the row.
 * @param {RowPage} page
 * @returns {Promise<Calls | null>}
 */
export async function loadCalls({ run, state, signal }) {
  if (!run.stacks) return null;
  return get(`/runs/${run.id}/calls/${encodeURIComponent(state.key)}`, {}, signal).catch((error) => {
    if (error instanceof ApiError && error.status === 404) return null;
    throw error;
  });
}

/**
 * @param {RowPage} page
 * @param {string} title
 * @param {Call[]} calls
 * @param {(call: Call) => string | null} holder the key of the function whose source has the call
 * @param {number} whole the function's total coverage, which fills a bar
 */
function callsCard({ run }, title, calls, holder, whole) {
  if (!calls.length) return null;
  /** @type {(key: string | null, text: string, props: {title?: string | null, line?: string}) => HTMLElement} */
  const link = (key, text, { title: tip, line }) =>
    h(key ? 'a' : 'span', { href: key && href('row', { run: run.id, key, line }), title: tip }, text);
  /** @param {Call} call */
  const site = (call) =>
    call.line && [
      call.inlined && h('span', { class: 'faint' }, 'inlined at '),
      link(holder(call), placeOf(call), { title: call.file, line: placeOf(call) }),
    ];
  /** @type {[string, (call: Call) => any][]} */
  const all = [
    ['Function', (call) => h('div', { class: 'clip' }, link(call.key, shortName(call.label), { title: call.name }))],
    ['Call site', site],
    ['Calls', (call) => known(call.calls) && count(call.calls)],
    ['Coverage', (call) => barCell(percent(call.total_coverage), (100 * call.total_coverage) / whole)],
    ['Time', (call) => known(call.total_time_s) && seconds(call.total_time_s)],
  ];
  const shown = calls.slice(0, MOST_CALLS);
  const columns = all.filter(([, cell]) => shown.some(cell));
  const table = figureTable(columns.map(([label]) => label), shown.map((call) => columns.map(([, cell]) => cell(call))));
  const actions = calls.length > MOST_CALLS && h('span', { class: 'muted' }, `The ${MOST_CALLS} largest of ${count(calls.length)}`);
  return card({ title, actions }, h('div', { class: 'nest short' }, table));
}

/**
 * The figures are the source function's, so a symbol's page names it.
 * @param {RowPage} page
 * @param {Calls} calls
 */
export function callCards(page, { key, label, callers, callees, lines }) {
  const sums = [lines, callers, callees].map((list) => list.reduce((sum, each) => sum + each.total_coverage, 0));
  const whole = Math.max(...sums) || 100;
  const of = key === page.state.key ? '' : ` of ${shortName(label)}`;
  return [callsCard(page, `Callers${of}`, callers, (call) => call.key, whole), callsCard(page, `Callees${of}`, callees, () => key, whole)];
}
