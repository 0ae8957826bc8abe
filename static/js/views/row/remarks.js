/* What the compiler said of a loop, from its build's log. */
import { badge, card } from '../../components/layout.js';
import { h } from '../../dom.js';
import { plural, sourcePlace } from '../../format.js';

/** @import { RowDetails } from '../row.js' */

/** @typedef {{file: string | null, line: number | null, kind: string | null, topic: string | null, text: string | null}} Remark */

const FIRST_REMARKS = 6;

/** @param {Remark} remark */
function kindBadge({ kind }) {
  if (kind === 'optimized') return badge('Done', 'faster');
  return kind === 'missed' ? badge('Missed', 'warning') : badge('Note');
}

/** @param {Remark[]} remarks */
function remarkList(remarks) {
  const items = remarks.map((remark) =>
    h(
      'li',
      null,
      h('span', { class: 'muted clip', title: remark.file }, sourcePlace({ file: remark.file, first_line: remark.line })),
      h('span', null, kindBadge(remark)),
      h('span', null, remark.text),
    ),
  );
  return h('ul', { class: 'remarks' }, items);
}

/** @param {RowDetails} details */
export function remarksCard({ remarks }) {
  if (!remarks.length) return null;
  const onVectors = remarks.filter(({ topic }) => topic === 'vectorization');
  const first = (onVectors.length ? onVectors : remarks).slice(0, FIRST_REMARKS);
  const rest = remarks.filter((remark) => !first.includes(remark));
  const caveat = 'From the build’s log. It covers every copy of these lines, and its reasons can mislead.';
  return card(
    { title: 'The compiler’s opinion', actions: h('span', { class: 'muted' }, caveat) },
    remarkList(first),
    rest.length > 0 &&
      h('details', { class: 'alternative' }, h('summary', null, plural(rest.length, 'more remark')), remarkList(rest)),
  );
}
