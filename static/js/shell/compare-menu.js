/* From one run to a comparison with another, in two clicks. */
import { get } from '../api.js';
import { compareAll } from '../components/compare-link.js';
import { button, linkButton } from '../components/controls.js';
import { popover } from '../components/popover.js';
import { h } from '../dom.js';
import { count, runTotal } from '../format.js';
import { href } from '../url.js';

/** @import { List, Run, RunSummary, Session } from '../types.js' */

const LISTED_RUNS = 12;

/**
 * @param {Run} run
 * @param {Session} session
 */
export function compareMenu(run, session) {
  const { id, project, report, report_runs: inReport } = run;
  /** @param {RunSummary} other */
  const entry = (other) =>
    h(
      'a',
      { class: 'button quiet', href: href('compare', { runs: [id, other.id] }) },
      h('span', { class: 'clip' }, other.name),
      h('span', { class: 'spacer number faint' }, runTotal(other)),
    );
  const content = async () => {
    /** @type {List<RunSummary>} */
    const { rows } = await get('/runs', { project, limit: LISTED_RUNS });
    const others = rows.filter((other) => other.id !== id);
    return [
      others.map(entry),
      others.length > 0 && h('hr'),
      inReport > 1 &&
        button(`All ${count(inReport)} of its report`, () => compareAll({ report }, session), { kind: 'quiet' }),
      inReport > 1 && linkButton('Scaling of its report', href('scaling', { report }), { kind: 'quiet' }),
      others.length > 0 && linkButton('History of its project', href('history', { project }), { kind: 'quiet' }),
      linkButton('Choose from all runs…', href('runs', { ticked: id }), { kind: 'quiet' }),
    ];
  };
  return popover('Compare with…', content, { icon: 'compare' });
}
