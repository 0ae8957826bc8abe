/* The page of one function or loop. */
import { get } from '../api.js';
import { copyText } from '../components/clipboard.js';
import { button, linkButton } from '../components/controls.js';
import { answer, badge, card, functionName, spacer, strong, toolbar } from '../components/layout.js';
import { emptyState } from '../components/states.js';
import { h } from '../dom.js';
import { count, known, percent, seconds } from '../format.js';
import { cautionNotices, findingList, groupFindings, withFlags } from '../insight/findings.js';
import { rowHref } from '../insight/rows.js';
import { moduleName, rowLabel } from '../names.js';
import { href, saved, text } from '../url.js';
import { hasCallTree, listsSource } from '../view.js';
import { adviceCard, analysisCard } from './row/analysis.js';
import { callCards, loadCalls } from './row/calls.js';
import { causeCard } from './row/cause.js';
import { codeCard } from './row/code.js';
import { callersCard, metricsCard, nestCard, threadsCard } from './row/context.js';
import { remarksCard } from './row/remarks.js';

/** @import { CodeLine, Instruction } from '../components/code-panel.js' */
/** @import { Finding, Note } from '../insight/findings.js' */
/** @import { Calls } from './row/calls.js' */
/** @import { Row, Run } from '../types.js' */

/**
 * @typedef {object} RowDetails
 * @property {Row} row
 * @property {number} rank
 * @property {number} count
 * @property {Row | null} previous
 * @property {Row | null} next
 * @property {Row[]} nest
 * @property {{position: number, label: string, tick: string, time_s: number}[]} threads
 * @property {string} thread_axis
 * @property {{text: string, basis: string | null, blamed_role: string | null, cycles: Record<string, number>} | null} cause
 * @property {Record<string, any> | null} evidence
 * @property {Finding[]} findings
 * @property {Note[]} cautions
 * @property {Record<string, {speedup: number | null, thread_saving_s: number | null, saving_percent: number | null}>} gains
 * @property {CodeLine[]} source
 * @property {Instruction[]} assembly
 * @property {{kind: string, title: string | null, text: string | null}[]} advice
 * @property {import('./row/remarks.js').Remark[]} remarks
 * @property {{percent: number | null, frames: {name: string | null, module: string | null, file: string | null, line: number | null}[]}[]} callers
 */

/** @typedef {import('../view.js').RunPage<typeof params>} RowPage */

export const styles = ['css/insight.css'];
export const params = { key: text(), line: text() };

/**
 * @param {number} run
 * @param {string} label
 * @param {Row | null} row
 * @param {'left' | 'right'} icon
 */
function step(run, label, row, icon) {
  if (!row) return button(label, () => {}, { icon, disabled: true });
  return linkButton(label, rowHref(run, row), { icon, title: rowLabel(row) });
}

/**
 * @param {Run} ofRun
 * @param {RowDetails} details
 * @param {Calls | null} calls
 */
function titleBar(ofRun, { row, rank, count: total, previous, next }, calls) {
  const { id: run, project } = ofRun;
  const isLoop = row.kind === 'loop';
  const [key, name] = calls?.key && listsSource(ofRun) ? [calls.key, calls.label] : [row.function_key, row.name];
  const owner = key ? rowHref(run, { key }) : undefined;
  const copy = () => copyText(row.name ?? '', 'Copied the function’s whole name');
  return toolbar(
    h('h2', { class: 'row-title', title: row.name }, rowLabel(row, 64)),
    isLoop && name && h('span', { class: 'muted' }, 'in ', functionName(name, { href: owner, room: 40 })),
    row.name && button('Copy the function’s whole name', copy, { icon: 'copy', iconOnly: true, kind: 'quiet' }),
    badge(moduleName(row.module)),
    row.level && badge(row.level),
    spacer(),
    !isLoop && !saved &&
      linkButton('History', href('history', { project, function: `${run}:${row.key}` }), {
        kind: 'quiet',
        icon: 'history',
      }),
    !isLoop && calls && hasCallTree(ofRun) && linkButton('Show in Calls', href('calls', { run, q: calls.label }), { kind: 'quiet' }),
    linkButton('Show in the tree', href('functions', { run, selected: row.key }), { kind: 'quiet' }),
    h('span', { class: 'muted' }, `${count(rank)} of ${count(total)} by time`),
    step(run, 'Hotter', previous, 'left'),
    step(run, 'Colder', next, 'right'),
  );
}

/**
 * Time by coverage is what the lists show, and may be far from what any thread spent.
 * @param {number} time
 * @param {number} most
 */
function coverageNote(time, most) {
  const reason =
    time > most
      ? 'That is more than any thread spent here, because some threads ran for less than the whole run.'
      : 'That is less, because it averages the work over all threads.';
  const isApart = time > most * 1.05 || most > time * 1.25;
  return isApart && h('p', { class: 'muted' }, `Lists give it ${seconds(time)}, its share of the run’s time. ${reason}`);
}

/**
 * @param {Run} run
 * @param {Row} row
 */
function headline(run, row) {
  const own = row.kind === 'loop' && known(row.self_coverage);
  const [coverage, time, most] = ['coverage', 'time_s', 'max_time_s'].map((key) => row[own ? `self_${key}` : key]);
  if (!known(coverage)) return answer(`The report gives no share of the run for this ${row.kind}.`);
  const opening = [`This ${row.kind} takes `, strong(percent(coverage))];
  const [more, what] = own ? [row.coverage, 'its inner loops'] : [row.total_coverage, 'what it calls'];
  const inner = more - coverage >= 0.05 && ` With ${what}, it takes ${percent(more)}.`;
  if (inner && !coverage) return answer(`This ${row.kind} takes `, strong(percent(more)), ` of the run, all of it in ${what}.`);
  if (!(most > 0 && (run.threads ?? row.threads) > 1))
    return answer(opening, ' of the run', known(time) && [' (', strong(seconds(time)), ')'], '.', inner);
  const whole = known(run.profiled_s) && ` of the run’s ${seconds(run.profiled_s)}`;
  const where = row.threads === 1 ? ' on the one thread that runs it.' : ' on its busiest thread.';
  return [
    answer(opening, ' of all threads’ time, and ', strong(seconds(most)), whole, where, inner),
    coverageNote(time, most),
  ];
}

/** @param {RowPage} page */
export async function render(page) {
  const run = page.run.id;
  if (!page.state.key) {
    const choose = linkButton('Functions', href('functions', { run }));
    return {
      element: h(
        'div',
        { class: 'page' },
        emptyState('No function or loop is chosen', 'Open one from a list.', choose),
      ),
    };
  }
  /** @type {[RowDetails, Calls | null]} */
  const [details, found] = await Promise.all([
    get(`/runs/${run}/rows/${encodeURIComponent(page.state.key)}`, { basis: 'auto' }, page.signal),
    loadCalls(page),
  ]);
  const { row, findings } = details;
  const calls = row.kind === 'loop' ? null : found;
  const hasCallers = Boolean(calls?.callers.length);
  const context = (calls ? callCards(page, calls) : [causeCard(details), analysisCard(run, details), !details.evidence && nestCard(run, details)]).filter(Boolean);
  const rest = [(calls || details.evidence) && nestCard(run, details), threadsCard(page.run, details), adviceCard(details), !hasCallers && callersCard(details), metricsCard(page, row)];
  const element = h(
    'div',
    { class: 'page' },
    titleBar(page.run, details, found),
    row.limit && details.cause && h('p', { class: 'answer cause' }, withFlags(details.cause.text)),
    headline(page.run, row),
    cautionNotices(details.cautions),
    findings.length > 0 && card({ title: 'What to try' }, findingList(run, groupFindings(findings))),
    remarksCard(details),
    context.length > 0 && h('div', { class: 'columns' }, context),
    await codeCard(page, details, calls),
    h('div', { class: 'flowing' }, rest),
  );
  return { element, title: rowLabel(row) };
}
