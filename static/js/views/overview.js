/* The page that a run opens on: what to fix first, and where the time goes. */
import { get } from '../api.js';
import { answer, card } from '../components/layout.js';
import { sentenceParts } from '../components/sentence.js';
import { h } from '../dom.js';
import { plural } from '../format.js';
import { cautionNotices, findingList, groupFindings } from '../insight/findings.js';
import { flag, live, text } from '../url.js';
import { hottestCard, missingCard, runCard, whatIfCard } from './overview/cards.js';
import { timeCard } from './overview/time.js';

/** @import { Finding, Note } from '../insight/findings.js' */
/** @import { Potential } from '../insight/potential.js' */
/** @import { SentencePart } from '../components/sentence.js' */

/**
 * @typedef {object} Overview
 * @property {Finding[]} findings
 * @property {Note[]} cautions
 * @property {Note[]} missing
 * @property {Potential} potential
 * @property {import('./overview/time.js').LimitShare[]} limits
 * @property {SentencePart[]} sentence_parts
 * @property {boolean} has_lead
 */

/** @typedef {import('../view.js').RunPage<typeof params>} OverviewPage */

export const styles = ['css/insight.css'];
export const params = { zoom: live(text()), all: flag() };

const FIRST_FINDINGS = 6;

/**
 * @param {OverviewPage} page
 * @param {Overview} overview
 */
function findingsCard(page, { findings, missing }) {
  const title = 'What to fix first';
  if (!findings.length && page.run.unit) return null;
  if (!findings.length) {
    const limit = missing.length
      ? ' Some checks could not be made: see “Not in this run”.'
      : ' None of them judges the choice of algorithm, so look there next.';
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
  const [overview, time] = await Promise.all([loading, timeCard(page, loading)]);
  const main = [findingsCard(page, overview), !overview.has_lead && (await hottestCard(run, page.signal))];
  const side = [runCard(run), whatIfCard(run, overview.potential), missingCard(overview.missing)];
  const element = h(
    'div',
    { class: 'page' },
    answer(sentenceParts(overview.sentence_parts)),
    cautionNotices(overview.cautions),
    time.element,
    h('div', { class: 'main-and-side' }, h('div', { class: 'stack' }, main), h('div', { class: 'stack' }, side)),
  );
  return { element, update: time.update };
}
