/* An open row in each run: its figures there, and the functions or loops that make it up. */
import { button } from '../../components/controls.js';
import { card } from '../../components/layout.js';
import { h } from '../../dom.js';
import { count, known, ratio, signed, sourcePlace } from '../../format.js';
import { rowHref } from '../../insight/rows.js';
import { measureOf } from '../../measures.js';
import { loopName, shortName } from '../../names.js';
import { baselineBadge, deltaOf, hasInterval, interval, statusBadge, toneOf, verdictBadge, verdictFootnote } from './figures.js';
import { canCorrect, correct } from './joins.js';

/** @import { Child } from '../../dom.js' */
/** @import { Comparison, Member, Page, RowDetails } from './types.js' */

/** With more columns than this, only the baseline and the focus list their members. */
const MOST_LISTED_COLUMNS = 12;
const NAME_ROOM = 110;

/**
 * A member that several repeats have is listed once, with its parts added.
 * @param {Comparison} comparison
 * @param {Member[]} members
 */
function distinct(comparison, members) {
  const part = measureOf(comparison).member;
  /** @type {Map<string, Member>} */
  const byKey = new Map();
  for (const member of members) {
    const first = byKey.get(member.member);
    byKey.set(
      member.member,
      first ? { ...first, [part]: known(first[part]) ? first[part] + (member[part] ?? 0) : null } : member,
    );
  }
  return [...byKey.values()];
}

/** @type {(cells: Child[]) => HTMLElement[]} */
const figureCells = (cells) => cells.map((cell) => h('td', { class: 'number' }, cell));

/**
 * @param {Comparison} comparison
 * @param {RowDetails} row
 * @param {number} at
 */
function runLine(comparison, row, at) {
  const { value, low, high, format, formatDelta, tick } = measureOf(comparison);
  const own = row[value][at];
  const tone = { class: toneOf(comparison, row, at) };
  const change = [
    h('span', tone, signed(deltaOf(comparison, row, at), formatDelta)),
    statusBadge(row.status[at]) || h('span', tone, ratio(row.ratio[at])),
    h('span', { class: 'faint' }, hasInterval(comparison, row, at) && interval(row[low][at], row[high][at], tick)),
    known(row[low][at]) ? verdictBadge(row.verdict[at], row.real_but_small[at], comparison.runs[at]) : h('span', { class: 'faint' }, 'noise unknown'),
  ];
  return h(
    'tr',
    { class: 'run-line' },
    h('th', { scope: 'row' }, comparison.runs[at].name),
    figureCells([
      known(own) ? format(own) : 'absent',
      ...(at === comparison.baseline ? [baselineBadge(), '', '', ''] : change),
    ]),
  );
}

/**
 * @param {Comparison} comparison
 * @param {Member} member
 * @param {number | null} repeats null if some of their members are not listed, so that no mean is known
 * @param {Child} action
 */
function memberLine(comparison, member, repeats, action) {
  const { member: part, format } = measureOf(comparison);
  const name = shortName(member.name, NAME_ROOM);
  const text = member.kind === 'loop' ? [loopName(member), member.name && ` in ${name}`] : name;
  const where = [sourcePlace(member), member.module].filter(Boolean).join(' · ');
  const link = h('a', { class: 'clip', href: rowHref(member.run, member), title: member.name }, text);
  return h(
    'tr',
    null,
    h('td', null, h('span', { class: 'member' }, link, h('span', { class: 'clip faint' }, where))),
    h(
      'td',
      { class: 'number muted' },
      known(repeats) && known(member[part]) && format(member[part] / repeats),
    ),
    h('td', { class: 'number', colspan: 4 }, action),
  );
}

/**
 * @param {Page} page
 * @param {Comparison} comparison
 * @param {RowDetails} row
 */
export function membersCard(page, comparison, row) {
  const { runs, baseline, focus } = comparison;
  const splits = canCorrect(page, comparison) && distinct(comparison, row.members.flat()).length > 1;
  /** @param {string[]} [members] */
  const split = (members) => correct(page, { action: 'split', rows: [row.key], members });
  /** @param {Member} member */
  const splitOff = ({ member }) =>
    splits && button('Split off', () => split([member]), { kind: 'quiet', title: 'Give this code a row of its own' });
  const bodies = runs.map(({ ids }, at) => {
    const listed = runs.length <= MOST_LISTED_COLUMNS || at === baseline || at === focus;
    const more = listed ? row.member_counts[at] - row.members[at].length : 0;
    const isCut = more > 0 && ids.length > 1;
    return h(
      'tbody',
      null,
      runLine(comparison, row, at),
      listed &&
        distinct(comparison, row.members[at]).map((member) => memberLine(comparison, member, isCut ? null : ids.length, splitOff(member))),
      more > 0 && h('tr', null, h('td', { class: 'faint', colspan: 6 }, `and ${count(more)} smaller`)),
    );
  });
  const headings = [measureOf(comparison).label, 'Change', 'Ratio', '95% interval', 'Verdict'];
  const head = h(
    'tr',
    null,
    h('th', null, 'Run and members'),
    headings.map((text) => h('th', { class: 'number' }, text)),
  );
  const join = () => page.set({ key: '', within: '', by: comparison.by, selected: row.key, ticked: [row.key] });
  const actions = [
    canCorrect(page, comparison) && button('Join with another row…', join),
    splits && button('Split all', () => split(), { title: 'Give each member a row of its own' }),
  ];
  const plain = row.paired
    ? 'Its names are equal in every run.'
    : 'Nothing in the runs that lack it is known to be the same code.';
  return card(
    { title: 'Members, and why they are one row', actions },
    h('p', { class: 'muted' }, row.reasons.length ? row.reasons.join(' ') : plain),
    h(
      'div',
      { class: 'members' },
      h('table', { class: 'table', 'aria-label': 'Members' }, h('thead', null, head), bodies),
    ),
    verdictFootnote(comparison, row.verdict),
  );
}
