/* The whole run's speedup and efficiency, as charts and as a table. */
import { chartCard } from '../../charts/frame.js';
import { lineChart } from '../../charts/lines.js';
import { seriesColor } from '../../colors.js';
import { card } from '../../components/layout.js';
import { h } from '../../dom.js';
import { count, figure, percent, ratio, seconds } from '../../format.js';
import { barCell, figureTable } from '../../insight/table.js';
import { href } from '../../url.js';

/** @import { Series } from '../../charts/lines.js' */
/** @import { Point, ScalingPage } from '../scaling.js' */

const NOTABLE_WALL_GAP = 0.1;
const HEIGHT = 250;

/** @param {Point} point */
const timeText = ({ time_s: time, least_s: least, most_s: most }) =>
  figure(least) !== figure(most) ? `${seconds(time)} (${figure(least)} to ${figure(most)})` : seconds(time);

/**
 * @param {ScalingPage} page
 * @param {Point[]} points
 * @param {(point: Point, speedup: number) => number} plot
 * @returns {Series[]}
 */
function curves(page, points, plot) {
  const leading = points.filter((point, index) => point.threads !== points[index - 1]?.threads);
  /** @type {(shown: Point[], key: 'speedup' | 'wall_speedup' | 'ideal_speedup') => Series['points']} */
  const marks = (shown, key) =>
    shown.map((point) => ({
      x: point.threads,
      y: plot(point, point[key] ?? NaN),
      title: point.name,
      values: [key === 'wall_speedup' ? ['Wall time', seconds(point.wall_s)] : ['Time', timeText(point)]],
      href:
        point.ideal_speedup > 1 ? page.href({ focus: String(point.ids[0]) }) : href('overview', { run: point.ids[0] }),
    }));
  const wallDiffers = leading.some(
    (point) => Math.abs((point.wall_speedup ?? NaN) / point.speedup - 1) > NOTABLE_WALL_GAP,
  );
  const others = points.filter((point) => !leading.includes(point));
  return [
    { label: 'Ideal', ideal: true, points: marks(leading, 'ideal_speedup') },
    { label: 'By wall time', color: seriesColor(1), points: marks(wallDiffers ? leading : [], 'wall_speedup') },
    { label: 'Other runs', color: seriesColor(2), scatter: true, points: marks(others, 'speedup') },
    { label: 'By profiled time', color: seriesColor(0), points: marks(leading, 'speedup') },
  ].filter((series) => series.points.length);
}

/**
 * @param {ScalingPage} page
 * @param {Point[]} points
 */
export function curveCards(page, points) {
  const x = { label: 'Threads', log: true, ticks: [...new Set(points.map((point) => point.threads))] };
  const title = page.state.mode === 'weak' ? 'Scaled speedup' : 'Speedup';
  const speedup = lineChart({
    label: title,
    x,
    y: { label: title, unit: '×', log: true },
    series: curves(page, points, (_, value) => value),
    height: HEIGHT,
  });
  const efficiency = lineChart({
    label: 'Efficiency',
    x,
    y: { label: 'Efficiency', unit: '%', include: [0] },
    series: curves(page, points, (point, value) => Math.round((1000 * value) / point.ideal_speedup) / 10),
    height: HEIGHT,
  });
  return [chartCard({ title }, speedup), chartCard({ title: 'Efficiency' }, efficiency)];
}

/**
 * @param {Point[]} points
 * @param {string} mode
 */
export function pointsCard(points, mode) {
  const isStrong = mode === 'strong';
  const rows = points.map((point) => [
    h('a', { href: href('threads', { run: point.ids[0] }), title: `The threads of ${point.name}` }, point.name),
    count(point.threads) + ((point.processes ?? 0) > 1 ? ` in ${count(point.processes)} ranks` : ''),
    timeText(point),
    ratio(point.speedup),
    barCell(percent(point.efficiency, 0), Math.min(point.efficiency, 100)),
    ...(isStrong ? [percent(point.serial_percent)] : []),
  ]);
  const titles = ['Run', 'Threads', 'Time', 'Speedup', 'Efficiency', ...(isStrong ? ['Serial fraction'] : [])];
  const help = isStrong
    ? 'The serial fraction (Karp–Flatt) is the share of serial work that would explain the speedup. If it rises with the threads, the cause is overhead or a shared resource, such as memory bandwidth.'
    : 'The work is taken to grow in step with the threads, so the ideal time stays the same.';
  const table = h('div', { class: 'long-names' }, figureTable(titles, rows));
  return card({ title: 'Runs' }, table, h('p', { class: 'muted' }, help));
}
