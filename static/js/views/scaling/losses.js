/* The functions or loops that are furthest from their ideal time. */
import { barChart } from '../../charts/bars.js';
import { chartCard } from '../../charts/frame.js';
import { labelled, segmented, select } from '../../components/controls.js';
import { card, spacer, toolbar } from '../../components/layout.js';
import { h } from '../../dom.js';
import { count, percent, plural, seconds } from '../../format.js';
import { figureColumn, numberCell, textCell } from '../../grid/cells.js';
import { createGrid } from '../../grid/grid.js';
import { csvLink } from '../../grid/tools.js';
import { basisControl } from '../../insight/basis.js';
import { rowHref } from '../../insight/rows.js';

/** @import { Column } from '../../grid/columns.js' */
/** @import { Query } from '../../url.js' */
/** @import { Loss, Point, Scaling, ScalingPage } from '../scaling.js' */

const CHARTED = 7;
const LEAST_CHARTED_SHARE = 0.005;
const KINDS = [
  { value: 'function', label: 'Functions' },
  { value: 'loop', label: 'Loops' },
];

/** @param {Loss} loss */
const lossHref = ({ run, row }) => (run && row ? rowHref(run, row) : undefined);

/** @param {Loss} loss */
const lossLink = (loss) => h('a', { class: 'clip', href: lossHref(loss), title: loss.name }, loss.label);

/**
 * @param {Point[]} points
 * @param {number} focus
 * @param {string} by
 * @returns {Column<Loss>[]}
 */
function columns(points, focus, by) {
  const group = `On ${plural(points[focus].threads, 'thread')}`;
  const times = points.map((point, index) =>
    figureColumn('times_s', count(point.threads), {
      group: 'Time (s) by threads',
      help: point.name,
      sort: index === focus && 'time_s',
      width: 60,
      cell: (loss) => numberCell(loss.times_s[index]),
    }),
  );
  return [
    { key: 'name', label: by === 'loop' ? 'Loop' : 'Function', width: 280, csv: ['name', 'row'], cell: lossLink },
    { key: 'module', label: 'Module', width: 150, cell: (loss) => textCell(loss.module) },
    figureColumn('lost_s', 'Lost', { group, unit: 's', help: 'Its time beyond the ideal.' }),
    figureColumn('ideal_s', 'Ideal', { group, unit: 's', help: 'Its time, had it scaled perfectly.' }),
    figureColumn('efficiency', 'Efficiency', { group, unit: '%', format: count }),
    figureColumn('imbalance_s', 'Imbalance', { group, unit: 's', help: 'What an even share would save, at best.' }),
    figureColumn('serial_s', 'Serial', { group, unit: 's', help: 'Its time in code that only one thread ran.' }),
    ...times,
  ];
}

/**
 * @param {Scaling} scaling
 * @param {number} focus
 * @param {HTMLElement} actions
 */
function picture({ rows, points, adds_up: addsUp, basis }, focus, actions) {
  const point = points[focus];
  const title = `Time lost on ${plural(point.threads, 'thread')}`;
  const bars = rows
    .filter((loss) => loss.lost_s > LEAST_CHARTED_SHARE * point.time_s)
    .slice(0, CHARTED)
    .map((loss) => ({
      label: [loss.label, loss.cause].filter(Boolean).join(', '),
      title: loss.label,
      value: loss.lost_s,
      color: 'var(--slower)',
      values: /** @type {[string, string][]} */ ([['Efficiency', percent(loss.efficiency, 0)]]),
      href: lossHref(loss),
    }));
  const whole = `The run takes ${seconds(point.time_s)}; ideally it would take ${seconds(point.ideal_s)}.`;
  const shown = bars.reduce((sum, bar) => sum + bar.value, 0);
  const offset = addsUp && shown > point.time_s - point.ideal_s && 'Other rows beat their ideal.';
  const method = !addsUp
    ? 'A report has no times by thread, so each row’s maximum over threads is used instead, and rows do not add up.'
    : basis === 'longest' && 'Rows are timed on each run’s longest thread.';
  const none = !bars.length && (rows.length ? 'No row loses much.' : 'The reports list no such rows.');
  const caption = h('p', { class: 'muted' }, [none, whole, bars.length && offset, method].filter(Boolean).join(' '));
  if (none) return card({ title, actions }, caption);
  return chartCard({ title, actions }, barChart({ label: title, axis: { label: 'Lost', unit: 's' }, bars }), caption);
}

/**
 * @param {ScalingPage} page
 * @param {Query} query
 * @param {Scaling} scaling
 * @param {number} focus
 */
export async function lossesSection(page, query, scaling, focus) {
  const { by } = page.state;
  const { points, basis } = scaling;
  const grid = await createGrid(page, {
    label: 'Losses',
    noun: by,
    path: '/scaling',
    query: () => query,
    columns: columns(points, focus, by),
    defaultSort: '-lost_s',
    rowHref: (loss) => lossHref(loss) ?? null,
  });
  const wider = points
    .filter((point) => point.ideal_speedup > 1)
    .map((point) => ({ value: String(point.ids[0]), label: point.name }));
  const controls = toolbar(
    labelled(
      'Losses of',
      select('Run', wider, String(points[focus].ids[0]), (value) => page.set({ focus: value })),
    ),
    labelled(
      'Timed by',
      basisControl(basis, (value) => page.set({ basis: value })),
    ),
    spacer(),
    csvLink(grid),
  );
  const kinds = segmented('Rows', KINDS, by, (value) => page.set({ by: value }));
  return { picture: picture(scaling, focus, kinds), table: [controls, grid.element], update: grid.update.bind(grid) };
}
