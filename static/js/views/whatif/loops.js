/* The loops to tick, and the time that the run would then take. */
import { button } from '../../components/controls.js';
import { card, strong } from '../../components/layout.js';
import { fill, h } from '../../dom.js';
import { count, known, percent, plural, ratio, seconds } from '../../format.js';
import { savingText } from '../../insight/findings.js';
import { rowLink } from '../../insight/rows.js';
import { barCell, figureTable } from '../../insight/table.js';
import { saved } from '../../url.js';

/** @import { Gain, Outcome, Potential, Total } from '../../insight/potential.js' */
/** @import { WhatIfPage } from '../whatif.js' */

const TITLES = ['', 'Loop', 'Own coverage', 'Loop speedup', 'Saves up to', 'Run so far'];

/**
 * @param {WhatIfPage} page
 * @param {Gain} loop
 */
function tickBox(page, loop) {
  const box = h('input', { type: 'checkbox', value: loop.key, 'aria-label': `Change ${loop.label}` });
  box.addEventListener('change', () => {
    const others = page.state.loops.filter((key) => key !== loop.key);
    page.set({ loops: box.checked ? [...others, loop.key] : others }, { replace: true });
  });
  return box;
}

/**
 * @param {number} ticked
 * @param {Outcome} outcome
 * @param {number | null} before
 */
function projection(ticked, { speedup, time_s: after }, before) {
  if (!ticked) return 'Tick the loops that you mean to work on, to see the time that the run would take.';
  const times = known(after) && [strong(seconds(after)), ` instead of ${seconds(before)}, `];
  return [`With ${plural(ticked, 'loop')} changed: at best `, times, strong(ratio(speedup)), ' as fast.'].flat();
}

/**
 * Returns the card, and functions that give the keys that are ticked in it, and show their outcome.
 * @param {WhatIfPage} page
 * @param {Potential} potential
 * @param {string} kind
 */
export function loopsCard(page, potential, kind) {
  const { loops } = potential;
  /** @type {Total} */
  const total = potential[kind];
  const boxes = loops.map((loop) => tickBox(page, loop));
  const rows = loops.map((loop, index) => [
    !saved && boxes[index],
    h('div', { class: 'clip' }, rowLink(page.run.id, loop)),
    percent(loop.self_coverage ?? loop.coverage, 2),
    ratio(loop.speedup),
    barCell(savingText(loop), (100 * loop.saving_percent) / loops[0].saving_percent),
    ratio(loop.run_speedup),
  ]);
  const leading = loops.slice(0, total.loops_to_80 ?? 0).map((loop) => loop.key);
  const actions = [
    button(`Tick the top ${count(leading.length)}`, () => page.set({ loops: leading }), { disabled: !leading.length }),
    button('Clear', () => page.set({ loops: [] }), { kind: 'quiet' }),
  ];
  const result = h('p', { class: 'projection', role: 'status' });
  // Ticks made under another kind of change stay in the address, but count only where they are listed.
  const ticked = () => loops.map(({ key }) => key).filter((key) => page.state.loops.includes(key));
  /** @param {Outcome} outcome */
  const show = (outcome) => {
    for (const box of boxes) box.checked = page.state.loops.includes(box.value);
    fill(result, projection(ticked().length, outcome, potential.profiled_s));
  };
  const unlisted = total.loop_count - loops.length;
  const element = card(
    { title: 'Loops, by the time that they could save', actions: !saved && actions },
    !saved && result,
    rows.length > 0 && h('div', { class: 'gains' }, figureTable(TITLES, rows, 2)),
    unlisted > 0 && h('p', { class: 'muted' }, `The totals also count ${plural(unlisted, 'loop')} with less to gain.`),
  );
  return { element, ticked, show };
}
