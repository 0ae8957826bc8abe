/* An open row: its change, its members and why they pair, and its loops or a loop's two sides. */
import { ApiError, get } from '../../api.js';
import { copyText } from '../../components/clipboard.js';
import { button, labelled, linkButton } from '../../components/controls.js';
import { answer, card, notice, spacer, strong, toolbar } from '../../components/layout.js';
import { emptyState } from '../../components/states.js';
import { h } from '../../dom.js';
import { known, ratio, signed } from '../../format.js';
import { figureTable } from '../../insight/table.js';
import { measureOf } from '../../measures.js';
import { navigate, saved } from '../../url.js';
import { BASIS_WORDS, changeTitle, deltaOf, labelOf, otherStory, statusBadge, toneOf } from './figures.js';
import { membersCard } from './members.js';
import { basisChoice, focusSelect, timeChoice } from './settings.js';
import { sideBySide } from './sides.js';
import { callersCard, sourceCard } from './source.js';
import { NO_ROWS, TABLE, comparisonQuery } from './state.js';

/** @import { ComparedRow, Comparison, Page, RowDetails } from './types.js' */

const LISTED_LOOPS = 15;

/**
 * @param {Comparison} comparison
 * @param {RowDetails} row
 */
function rowSentence(comparison, row) {
  const { runs, baseline, focus } = comparison;
  const { value, format, formatDelta } = measureOf(comparison);
  const where = [comparison.time === 'total' && 'with its callees', BASIS_WORDS[row.basis]].filter(Boolean).join(' ');
  const start = where ? `${where[0].toUpperCase()}${where.slice(1)}, it` : 'It';
  /** @param {number} at */
  const inRun = (at) => [
    known(row[value][at]) ? [(at === baseline || !known(row[value][baseline])) && 'takes ', strong(format(row[value][at])), ' in '] : 'is absent from ',
    runs[at].name,
  ];
  if (focus === baseline) return answer(`${start} `, inRun(focus), '.');
  const change = h(
    'strong',
    { class: toneOf(comparison, row, focus) },
    signed(deltaOf(comparison, row, focus), formatDelta),
  );
  const why = row.why?.[focus];
  const doubt = row.within_noise[focus] ? ', which is within noise or the margin.' : '.';
  const end = row.real_but_small[focus] ? ', which is real, but small.' : doubt;
  return answer(`${start} `, inRun(baseline), ' and ', inRun(focus), ': ', change, end, why && [' Why: ', strong(why), '.']);
}

/**
 * @param {Page} page
 * @param {Comparison} comparison
 * @param {RowDetails} row
 */
function loopsCard(page, comparison, { key, name, loops }) {
  const { runs, baseline, focus } = comparison;
  const { value, format, formatDelta } = measureOf(comparison);
  const sampled = loops?.filter((loop) => loop[value][baseline] || loop[value][focus]);
  if (!sampled?.length) return null;
  /** @param {ComparedRow} loop */
  const line = (loop) => {
    const tone = { class: toneOf(comparison, loop, focus), title: changeTitle(comparison, loop, focus) };
    return [
      h(
        'a',
        { href: page.href({ key: loop.key, within: key }), title: loop.name },
        labelOf('loop', loop.name === name ? { ...loop, name: '' } : loop),
      ),
      h('span', { class: 'muted' }, loop.reason),
      loop.why?.[focus],
      format(loop[value][baseline]),
      format(loop[value][focus]),
      h('span', tone, signed(deltaOf(comparison, loop, focus), formatDelta)),
      statusBadge(loop.status[focus]) || h('span', tone, ratio(loop.ratio[focus])),
    ];
  };
  const titles = ['Loop', 'Paired by', 'Why', runs[baseline].name, runs[focus].name, 'Change', 'Ratio'];
  const all = linkButton(
    'All its loops',
    page.href({ ...NO_ROWS, by: 'loop', function: key, q: '', only: '', columns: [], sort: '' }),
    { icon: 'right' },
  );
  return card(
    { title: 'Its most changed loops, by own time', actions: !saved && all },
    figureTable(titles, sampled.slice(0, LISTED_LOOPS).map(line), 3),
  );
}

/** @param {Page} page */
function loadRow(page) {
  return get(`/compare/rows/${encodeURIComponent(page.state.key)}`, comparisonQuery(page), page.signal).catch(
    (error) => {
      if (error instanceof ApiError && error.status === 404) return null;
      throw error;
    },
  );
}

/** @param {Page} page */
export async function renderRow(page) {
  /** @type {[Comparison, RowDetails | null]} */
  const [comparison, row] = await Promise.all([
    get('/compare', { ...comparisonQuery(page), limit: 1 }, page.signal),
    loadRow(page),
  ]);
  const { runs, baseline, focus } = comparison;
  /** @type {import('../../types.js').Run[]} */
  const ends = await Promise.all([baseline, focus].map((at) => get(`/runs/${runs[at].id}`, {}, page.signal)));
  const { within } = page.state;
  const owner = within === TABLE ? '' : within;
  const up = page.href({ key: owner, within: '' });
  const back = linkButton(owner ? 'Its function' : 'Comparison', up, { icon: 'left', title: 'Back (Escape)' });
  if (!row) {
    const state = emptyState('This comparison has no such row', 'It may have been joined or split since.', back);
    return { element: h('div', { class: 'page fill' }, state) };
  }
  /** @param {KeyboardEvent} event */
  const leave = (event) => event.key === 'Escape' && navigate(up);
  addEventListener('keydown', leave, { signal: page.signal });
  const title = labelOf(comparison.by, row, 70);
  const against = focusSelect(page, comparison);
  const story = otherStory(comparison, row, comparison.focus);
  const [members, loops, callers] = [membersCard, loopsCard, callersCard].map((make) => make(page, comparison, row));
  const source = sourceCard(comparison, row);
  const element = h(
    'div',
    { class: 'page compare' },
    toolbar(
      back,
      h('h1', { class: 'clip', title: row.name }, title),
      row.name &&
        button('Copy name', () => copyText(row.name, 'Name copied.'), { kind: 'quiet', icon: 'copy', iconOnly: true }),
      spacer(),
      against && labelled('Baseline against', against),
      timeChoice(page, comparison),
      basisChoice(
        page,
        comparison,
        row.members.flat().some((member) => known(member.max_time_s)),
        ends.every((run) => run.threads === 1),
      ),
    ),
    rowSentence(comparison, row),
    story && notice(story, 'warning'),
    ...(row.lines?.length ? [source, loops, callers, members] : [callers, members, loops]),
    sideBySide(page, comparison, row),
  );
  return { element, title };
}
