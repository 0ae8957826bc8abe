/* Findings, cautions and missing inputs, as the overview and a row's page show them. */
import { badge, notice } from '../components/layout.js';
import { h } from '../dom.js';
import { known, percent, plural, seconds } from '../format.js';
import { shortName } from '../names.js';
import { href } from '../url.js';
import { rowHref, rowLink } from './rows.js';
import { barCell, figureTable } from './table.js';

/** @import { Row } from '../types.js' */

/**
 * @typedef {object} Finding
 * @property {string} rule
 * @property {string} label
 * @property {string | null} subject null where the finding is about its row
 * @property {string | null} module
 * @property {string} statement
 * @property {string} evidence
 * @property {string} advice
 * @property {string | null} risk
 * @property {number | null} saving_s
 * @property {number | null} saving_percent
 * @property {boolean} whole_time
 * @property {boolean} alternative
 * @property {Row | null} row
 * @property {{call: string, label: string, key: string, percent: number}[]} origins
 * @property {(Row & {saving_s: number | null, saving_percent: number | null})[]} loops those of a merged finding
 */

/** @typedef {{text: string, what?: string}} Note */

const FIRST_LOOPS = 3;

/**
 * What the finding is about, as a link.
 * @param {number} run
 * @param {Finding} finding
 */
function findingSubject(run, { subject, module, row }) {
  if (subject === null) return row ? [rowLink(run, row)] : [];
  return [module ? h('a', { href: href('functions', { run, module }) }, subject) : subject];
}

/** @param {{saving_s: number | null, saving_percent: number | null}} gain */
export const savingText = (gain) => (known(gain.saving_s) ? seconds(gain.saving_s) : percent(gain.saving_percent));

/**
 * Sets a sentence's compiler flags, and what it has between backticks, as code. That also keeps a line from breaking
 * after a flag's hyphen.
 * @param {string} sentence
 */
export const withFlags = (sentence) =>
  sentence
    .split(/(`[^`]+`|(?<=[ (])-[a-zA-Z][\w=-]*)/)
    .map((part, index) => (index % 2 ? h('code', { class: part[0] === '-' ? 'flag' : 'inline-code' }, part.replaceAll('`', '')) : part));

/** @param {Finding} finding */
function saving(finding) {
  if (!known(finding.saving_percent)) return h('div', { class: 'finding-saving faint' }, 'No estimate');
  const title = finding.whole_time
    ? 'All the time that this takes: an upper bound, since only part of it can be saved.'
    : 'An upper bound on what fixing this alone would save.';
  return h(
    'div',
    { class: 'finding-saving', title },
    h('span', { class: 'muted' }, finding.whole_time ? 'takes' : 'saves up to'),
    h('strong', null, savingText(finding)),
    h('span', { class: 'meter', style: { '--share': `${finding.saving_percent}%` } }),
    known(finding.saving_s) && h('span', { class: 'muted' }, `${percent(finding.saving_percent, 0)} of the run`),
  );
}

/**
 * @param {number} run
 * @param {Finding} finding
 */
function originTable(run, { origins }) {
  const rows = origins.map((origin) => [
    h('div', { class: 'clip' }, h('a', { href: rowHref(run, origin) }, origin.label)),
    h('div', { class: 'clip', title: origin.call }, shortName(origin.call, 32)),
    barCell(percent(origin.percent, 0), origin.percent),
  ]);
  return rows.length > 0 && h('div', { class: 'origins' }, figureTable(['From', 'In', 'Share'], rows, 2));
}

/**
 * @param {number} run
 * @param {Finding} finding
 */
function loopTable(run, { loops }) {
  /** @param {Finding['loops']} some */
  const table = (some) =>
    figureTable(
      ['Loop', 'Up to'],
      some.map((loop) => [
        h('div', { class: 'clip' }, rowLink(run, loop)),
        barCell(savingText(loop), (100 * (loop.saving_percent ?? 0)) / (loops[0].saving_percent ?? 1)),
      ]),
    );
  const rest = loops.length > FIRST_LOOPS + 1 ? loops.slice(FIRST_LOOPS) : [];
  const more = rest.length > 0 && h('details', null, h('summary', null, plural(rest.length, 'more loop')), table(rest));
  return loops.length > 0 && h('div', { class: 'origins' }, table(loops.slice(0, loops.length - rest.length)), more);
}

/**
 * @param {number} run
 * @param {Finding} finding
 */
function explanation(run, finding) {
  const { subject, row, evidence, advice, risk, origins } = finding;
  const hottest = subject !== null && row && !origins.length && [' Hottest: ', rowLink(run, row), '.'];
  return [
    h('p', { class: 'muted' }, withFlags(evidence), hottest),
    originTable(run, finding),
    loopTable(run, finding),
    h('p', null, h('span', { class: 'finding-try' }, 'Try: '), withFlags(advice)),
    risk && h('p', null, h('span', { class: 'finding-risk' }, 'Risk: '), withFlags(risk)),
  ];
}

/**
 * @param {number} run
 * @param {Finding} finding
 * @param {Finding} leader
 */
function alternative(run, finding, leader) {
  const subject = finding.row && finding.row.key !== leader.row?.key ? rowLink(run, finding.row) : 'it';
  const summary = h(
    'summary',
    null,
    'Also, ',
    subject,
    ` ${finding.statement}`,
    known(finding.saving_percent) && `: up to ${savingText(finding)}`,
  );
  return h('details', { class: 'alternative', 'data-rule': finding.rule }, summary, explanation(run, finding));
}

/**
 * Puts each finding in a list with its alternatives, which would save the same seconds in other ways.
 * @param {Finding[]} findings
 */
export function groupFindings(findings) {
  /** @type {Finding[][]} */
  const groups = [];
  for (const finding of findings) {
    if (finding.alternative) groups.at(-1)?.push(finding);
    else groups.push([finding]);
  }
  return groups;
}

/**
 * @param {number} run
 * @param {Finding[][]} groups
 */
export function findingList(run, groups) {
  const items = groups.map(([leader, ...others]) => {
    const title = h('h3', null, findingSubject(run, leader), ` ${leader.statement} `, badge(leader.label));
    const alternatives = others.map((other) => alternative(run, other, leader));
    const body = h('div', { class: 'finding-body' }, title, explanation(run, leader), alternatives);
    return h('li', { class: 'finding', 'data-rule': leader.rule }, saving(leader), body);
  });
  return h('ol', { class: 'findings' }, items);
}

/** @param {Note[]} cautions */
export const cautionNotices = (cautions) => cautions.map(({ text }) => notice(text, 'warning'));
