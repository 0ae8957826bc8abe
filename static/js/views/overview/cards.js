/* The overview's side column. */
import { get } from '../../api.js';
import { card, facts } from '../../components/layout.js';
import { h } from '../../dom.js';
import { count, known, percent, ratio, seconds } from '../../format.js';
import { withFlags } from '../../insight/findings.js';
import { KINDS, applies, isPartial, partialBadge } from '../../insight/potential.js';
import { longText } from '../../insight/long-text.js';
import { rowLink } from '../../insight/rows.js';
import { barCell, figureTable } from '../../insight/table.js';
import { href } from '../../url.js';
import { listsSource } from '../../view.js';

/** @import { Note } from '../../insight/findings.js' */
/** @import { Potential } from '../../insight/potential.js' */
/** @import { Row, Run } from '../../types.js' */

const HOTTEST_ROWS = 8;
const NAME_ROOM = 64;

/** @param {...unknown} parts */
const joined = (...parts) => parts.filter(Boolean).join(', ');

/** @param {Run} run */
export function runCard(run) {
  const profiled =
    known(run.profiled_s) && `${run.profiled_inferred ? 'about ' : ''}${seconds(run.profiled_s)} profiled`;
  const threads = [
    run.threads && count(run.threads),
    (run.processes ?? 0) > 1 && `in ${count(run.processes)} processes`,
    (run.nodes ?? 0) > 1 && `on ${count(run.nodes)} nodes`,
  ]
    .filter(Boolean)
    .join(' ');
  const tool = run.tool && `${run.tool} ${run.tool_version ?? ''}`.trim();
  return card(
    { title: 'This run' },
    facts([
      ['Time', joined(profiled, known(run.wall_s) && `${seconds(run.wall_s)} wall`)],
      ['Counted', run.unit && run.unit !== 'samples' && `${count(run.amount)} ${run.unit}`],
      ['Kernel', joined(run.unsampled_system_s && `${seconds(run.unsampled_system_s)} not sampled`, run.page_faults && `${count(run.page_faults)} page faults`)],
      ['Threads', threads],
      ['Processor', joined(run.cpu, run.microarchitecture ?? run.architecture)],
      ['Machine', (run.host ?? run.os) && h('span', { title: run.os }, joined(run.host, run.os?.split(' #')[0]))],
      ['Command', longText(run.command ?? run.executable)],
      ['Compiler', longText(run.compiler)],
      ['Flags', longText(run.flags)],
      ['Commit', joined(run.commit_id, run.branch)],
      ['Profiler', tool],
      ['Samples', run.samples && count(run.samples)],
      ['Credit', run.credit],
      ['Notes', longText(run.notes)],
    ]),
  );
}

/**
 * @param {Run} run
 * @param {Potential} potential
 */
export function whatIfCard(run, potential) {
  const rows = KINDS.filter(({ key }) => applies(potential, key)).map(({ key, label }) => [
    h(
      'span',
      null,
      h('a', { href: href('whatif', { run: run.id, kind: key }) }, label),
      isPartial(potential[key]) && [' ', partialBadge()],
    ),
    ratio(potential[key].speedup),
    seconds(potential[key].time_s),
  ]);
  return rows.length ? card({ title: 'What if' }, figureTable(['At best', 'Speedup', 'Run time'], rows)) : null;
}

/**
 * Where no finding is large, the time itself says where to look.
 * @param {Run} run
 * @param {AbortSignal} signal
 */
export async function hottestCard(run, signal) {
  const [list, key] = run.function_count ? ['functions', 'coverage'] : ['loops', 'self_coverage'];
  /** @type {{rows: Row[]}} */
  const { rows } = await get(`/runs/${run.id}/${list}`, { limit: HOTTEST_ROWS, by: list === 'functions' && listsSource(run) && 'source' }, signal);
  const lines = rows
    .filter((row) => row[key] > 0)
    .map((row) => [
      h('div', { class: 'clip' }, rowLink(run.id, row, NAME_ROOM), h('span', { class: 'muted' }, ` ${row.module ?? ''}`)),
      barCell(percent(row[key]), (100 * row[key]) / rows[0][key]),
    ]);
  const actions = h('a', { href: href(list, { run: run.id }) }, `All ${list}`);
  const table = h('div', { class: 'hottest-rows' }, figureTable(['Name', 'Coverage'], lines));
  return lines.length > 1 && card({ title: `Hottest ${list}`, actions }, table);
}

/** @param {Note[]} missing */
export function missingCard(missing) {
  if (!missing.length) return null;
  const items = missing.map(({ text }) => h('li', null, withFlags(text)));
  return card({ title: 'Not in this run' }, h('ul', { class: 'notes muted' }, items));
}
