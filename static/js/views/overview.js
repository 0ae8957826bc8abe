/* The page that a run opens on: what to fix first, and where the time goes. */
import { get } from '../api.js';
import { answer, card, strong } from '../components/layout.js';
import { h } from '../dom.js';
import { known, percent, plural, seconds } from '../format.js';
import { cautionNotices, findingList, findingSubject, groupFindings, savingText } from '../insight/findings.js';
import { rowLink } from '../insight/rows.js';
import { flag, live, text } from '../url.js';
import { hottestCard, missingCard, runCard, whatIfCard } from './overview/cards.js';
import { timeCard } from './overview/time.js';

/** @import { Finding, Note } from '../insight/findings.js' */
/** @import { Potential } from '../insight/potential.js' */
/** @import { Row, Run } from '../types.js' */

/**
 * @typedef {object} Overview
 * @property {Finding[]} findings
 * @property {Note[]} cautions
 * @property {Note[]} missing
 * @property {Potential} potential
 * @property {Row | null} hottest_function
 * @property {Row | null} hottest_loop
 */

/** @typedef {import('../view.js').RunPage<typeof params>} OverviewPage */

export const styles = ['css/insight.css'];
export const params = { zoom: live(text()), all: flag() };

const FIRST_FINDINGS = 6;
/** A smaller finding is listed, but is not worth opening the page with. */
const LEAST_LEADING_PERCENT = 3;

/** @param {Finding | undefined} finding */
const canLead = (finding) => (finding?.saving_percent ?? 0) >= LEAST_LEADING_PERCENT;

/**
 * @param {Run} run
 * @param {Overview} overview
 */
function headline(run, { findings: [first], hottest_function: hotFunction, hottest_loop: hotLoop }) {
  const whole = known(run.profiled_s) ? `the ${seconds(run.profiled_s)}` : 'the run';
  if (canLead(first)) {
    const amount = strong(savingText(first));
    const gain = first.whole_time
      ? ['That is ', amount, ` of ${whole}.`]
      : ['Fixing that could save up to ', amount, ` of ${whole}.`];
    return answer('Start here: ', strong(findingSubject(run.id, first)), ` ${first.statement}. `, gain);
  }
  const hottest = hotFunction ?? hotLoop;
  if (!hottest) return answer('This run has no function or loop with any time. Profile a longer run.');
  const share = percent(hotFunction ? hottest.coverage : (hottest.self_coverage ?? hottest.coverage));
  return answer(
    strong(rowLink(run.id, hottest)),
    ' takes the most time: ',
    strong(share),
    ` of ${whole}.`,
    known(first?.saving_percent) && ` No finding with an estimate would save more than ${savingText(first)}.`,
  );
}

/**
 * @param {OverviewPage} page
 * @param {Overview} overview
 */
function findingsCard(page, { findings, missing }) {
  const title = 'What to fix first';
  if (!findings.length) {
    const limit = missing.length
      ? ' Some checks could not be made: see “Not in this run”.'
      : ' None of them sees cache misses, memory bandwidth or the choice of algorithm, so look there next.';
    return card({ title }, h('p', { class: 'muted' }, `No check found anything worth 1% of the run.${limit}`));
  }
  const { all } = page.state;
  const groups = groupFindings(findings);
  const more = groups.length - FIRST_FINDINGS;
  const toggle = { href: page.href({ all: !all }), 'data-focus': 'all findings' };
  return card(
    { title, actions: h('span', { class: 'muted' }, 'Savings are upper bounds, and overlap: do not add them.') },
    findingList(page.run.id, all ? groups : groups.slice(0, FIRST_FINDINGS)),
    more > 0 && h('a', toggle, all ? 'Show fewer' : `Show ${plural(more, 'smaller finding')}`),
  );
}

/** @param {OverviewPage} page */
export async function render(page) {
  const { run } = page;
  /** @type {Promise<Overview>} */
  const loading = get(`/runs/${run.id}/overview`, { basis: 'auto' }, page.signal);
  const [overview, time] = await Promise.all([loading, timeCard(page)]);
  const main = [findingsCard(page, overview), !canLead(overview.findings[0]) && (await hottestCard(run, page.signal))];
  const side = [runCard(run), whatIfCard(run, overview.potential), missingCard(overview.missing)];
  const element = h(
    'div',
    { class: 'page' },
    headline(run, overview),
    cautionNotices(overview.cautions),
    time.element,
    h('div', { class: 'main-and-side' }, h('div', { class: 'stack' }, main), h('div', { class: 'stack' }, side)),
  );
  return { element, update: time.update };
}
