/* What the run would gain, at best, from each kind of change, and from the loops that the user ticks. */
import { get } from '../api.js';
import { chartCard } from '../charts/frame.js';
import { lineChart } from '../charts/lines.js';
import { seriesColor } from '../colors.js';
import { linkButton } from '../components/controls.js';
import { answer, notice, strong } from '../components/layout.js';
import { emptyState } from '../components/states.js';
import { h } from '../dom.js';
import { known, percent, plural, ratio, seconds } from '../format.js';
import { KINDS, applies, isPartial, partialBadge } from '../insight/potential.js';
import { rowHref, rowLink } from '../insight/rows.js';
import { href, list, live, text } from '../url.js';
import { loopsCard } from './whatif/loops.js';

/** @import { Gain, Potential, Total } from '../insight/potential.js' */

/** @typedef {import('../view.js').RunPage<typeof params>} WhatIfPage */
/** @typedef {(typeof KINDS)[number]} Kind */

export const styles = ['css/insight.css'];
export const params = { kind: text(), loops: live(list()) };

const DEFAULT_KIND = 'fully_vectorized';
const CURVE_LOOPS = 20;
const LEAST_HIDDEN_SHARE = 0.02;

/**
 * @param {Potential} potential
 * @param {Kind} kind
 */
function headline(potential, { key, phrase }) {
  /** @type {Total} */
  const total = potential[key];
  const opening = isPartial(total) ? 'Counting only the loops that have the figure, the run' : 'The run';
  if (!total.loops_to_80) return answer(`${opening} would be no faster ${phrase}.`);
  const times = known(total.time_s) && [
    ', taking ',
    strong(seconds(total.time_s)),
    ` instead of ${seconds(potential.profiled_s)}`,
  ];
  const loops = [strong(plural(total.loops_to_80, 'loop')), total.loops_to_80 === 1 ? ' gives' : ' give'];
  return answer(
    `${opening} would be at best `,
    strong(`${ratio(total.speedup)} as fast`),
    ` ${phrase}`,
    times,
    '. ',
    loops,
    ' 80% of that gain.',
  );
}

/**
 * @param {WhatIfPage} page
 * @param {Potential} potential
 * @param {Kind} chosen
 */
function kindTiles(page, potential, chosen) {
  const tiles = KINDS.map(({ key, label }, index) => {
    /** @type {Total} */
    const { speedup, saving_s: saving, loops_to_80: loops } = potential[key];
    const gain = [known(saving) && `saves up to ${seconds(saving)}`, `80% from ${plural(loops ?? 0, 'loop')}`];
    const note = loops ? gain.filter(Boolean).join(' · ') : 'nothing to gain';
    if (!applies(potential, key)) return null;
    const link = { href: page.href({ kind: key }), 'aria-current': key === chosen.key, 'data-focus': key };
    return h(
      'a',
      { class: 'tile', ...link },
      h('span', { class: 'muted' }, h('span', { class: 'swatch', style: { background: seriesColor(index) } }), label),
      h('strong', null, ratio(speedup), isPartial(potential[key]) && [' ', partialBadge()]),
      h('span', { class: 'muted' }, note),
    );
  });
  return h('nav', { class: 'tiles', 'aria-label': 'Kind of change' }, tiles);
}

/**
 * @param {WhatIfPage} page
 * @param {Potential} potential
 * @param {Kind} chosen
 */
function curves(page, potential, chosen) {
  const needed = potential[chosen.key].loops_to_80;
  const shown = Math.max(CURVE_LOOPS, 2 * needed);
  const series = KINDS.map(({ key, label }, index) => {
    /** @type {Total} */
    const { curve } = potential[key];
    const points = curve.slice(0, shown).map((y, at) => {
      const loop = key === chosen.key && potential.loops[at];
      if (!loop) return { x: at + 1, y, href: page.href({ kind: key }) };
      return { x: at + 1, y, title: `Up to ${loop.label}`, href: rowHref(page.run.id, loop) };
    });
    return { label, color: seriesColor(index), points: [{ x: 0, y: 1 }, ...points] };
  });
  return lineChart({
    label: 'Speedup by loops changed',
    x: { label: 'Loops changed, largest gain first', whole: true },
    y: { label: 'Speedup of the run', unit: '×' },
    series: series.filter(({ points }) => points.length > 1),
    markers: needed && needed <= potential.loops.length ? [{ x: needed, label: `80% of “${chosen.label}”` }] : [],
    height: 300,
  });
}

/**
 * @param {Potential} potential
 * @param {Kind} kind
 * @param {boolean} isRecorded a recording's speedups allow for memory
 */
function method(potential, kind, isRecorded) {
  const hasKinds = KINDS.filter(({ key }) => applies(potential, key)).length > 1;
  const ceiling = potential.speedup_without_waiting;
  const sentences =
    kind.key === 'balanced'
      ? [
          `Each loop counts with its time on its busiest thread, which is then shared among the ${plural(potential.workers, 'thread')}.`,
          'Loops can make up for one another, so the total is capped at what an even share of the work allows.',
          known(ceiling)
            ? `With all code balanced and no waiting in MPI or OpenMP, the limit is ${ratio(ceiling)}.`
            : 'This run has no time per thread, so each loop is taken to hold up all threads, and the bound is loose.',
        ]
      : [
          potential.basis === 'longest'
            ? 'Each loop counts with its time on the threads that run it,'
            : 'Each loop counts with its own coverage,',
          isRecorded
            ? 'and is sped up by the vector width, as far as memory and the divider allow.'
            : 'and is sped up as the analyser models it, with all data in the L1 cache. A loop that waits for memory will gain less.',
        ];
  return h(
    'p',
    { class: 'muted' },
    [`These are upper bounds${hasKinds ? ', and the kinds overlap' : ''}.`, ...sentences].filter(Boolean).join(' '),
  );
}

/** @param {Total} total */
function partial(total) {
  const lacking = percent(100 - (total.known_percent ?? 0), 0);
  const message = `This figure is missing for ${lacking} of the time in loops, so the true bound may be higher. A ONE View experiment folder has the most figures.`;
  return isPartial(total) && notice(message, 'warning');
}

/**
 * Coverage spreads a loop that few threads run over all of them, which hides most of its gain.
 * @param {WhatIfPage} page
 * @param {Potential} potential
 */
function understated(page, { loops, profiled_s: total }) {
  /** @param {Gain} loop */
  const hidden = (loop) => loop.thread_saving_s - (loop.saving_s ?? 0);
  const [worst] = loops.filter((loop) => hidden(loop) > (loop.saving_s ?? 0)).sort((a, b) => hidden(b) - hidden(a));
  if (!worst || hidden(worst) < LEAST_HIDDEN_SHARE * (total ?? Infinity)) return null;
  const figures = `could save up to ${seconds(worst.thread_saving_s)} on its own threads, not ${seconds(worst.saving_s)}.`;
  const reason = 'These figures go by coverage, which understates loops that few threads run: ';
  return notice([reason, rowLink(page.run.id, worst), ` ${figures}`], 'warning');
}

/**
 * @param {WhatIfPage} page
 * @param {Potential} potential
 */
function nothingToProject(page, { missing }) {
  const note = missing.find(({ what }) => what === 'loops' || what === 'speedups');
  const back = linkButton('See the findings', href('overview', { run: page.run.id }));
  return emptyState('Nothing to project for this run', note?.text, back);
}

/** @param {WhatIfPage} page */
export async function render(page) {
  /** @type {(kind: string, query?: import('../url.js').Query) => Promise<Potential>} */
  const load = (kind, query) => get(`/runs/${page.run.id}/potential`, { kind, basis: 'auto', ...query }, page.signal);
  const wanted = KINDS.find(({ key }) => key === page.state.kind)?.key ?? DEFAULT_KIND;
  const first = await load(wanted);
  const usable = KINDS.filter(({ key }) => applies(first, key));
  const kind = usable.find(({ key }) => key === wanted) ?? usable.find(({ key }) => first[key].loop_count);
  if (!kind) return { element: h('div', { class: 'page' }, nothingToProject(page, first)) };
  const potential = kind.key === wanted ? first : await load(kind.key);
  const loops = loopsCard(page, potential, kind.key);
  const lacking = potential.missing.find(({ what }) => what === 'speedups');
  const picture = chartCard(
    { title: 'Gain as more loops are changed' },
    curves(page, potential, kind),
    method(potential, kind, page.run.tool === 'perf'),
    lacking && h('p', { class: 'muted' }, lacking.text),
  );
  const element = h(
    'div',
    { class: 'page' },
    headline(potential, kind),
    usable.length > 1 && kindTiles(page, potential, kind),
    partial(potential[kind.key]),
    understated(page, potential),
    h('div', { class: 'side-and-main' }, picture, loops.element),
  );
  const update = async () => {
    const asked = String(page.state.loops);
    const ticked = loops.ticked();
    const projected = ticked.length ? await load(kind.key, { limit: 0, loops: ticked }) : potential;
    if (asked === String(page.state.loops)) loops.show(projected[kind.key].chosen);
  };
  await update();
  return { element, update };
}
