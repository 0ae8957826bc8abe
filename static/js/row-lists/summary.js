/* The picture at the top of a list: its hottest rows as shares of the whole run. */
import { get } from '../api.js';
import { shareBar } from '../charts/bars.js';
import { OTHER_COLOR, seriesColor } from '../colors.js';
import { known, percent } from '../format.js';

/** @import { Bar } from '../charts/bars.js' */
/** @import { Row } from '../types.js' */

export const SUMMARY_ROWS = 8;
const SAMPLE_ROWS = 50;
const ROUNDING = 0.05;

/**
 * Enough of the hottest rows for the summary, and to tell which columns have values.
 * @param {import('../view.js').RunPage<any>} page
 * @param {'functions' | 'loops'} kind
 * @returns {Promise<Row[]>}
 */
export async function loadHottest({ run, signal }, kind) {
  return (await get(`/runs/${run.id}/${kind}`, { limit: SAMPLE_ROWS }, signal)).rows;
}

/** @param {{value: number | null}[]} parts */
export const sumOf = (parts) => parts.reduce((sum, part) => sum + (part.value ?? 0), 0);

/**
 * @param {string} label
 * @param {Bar[]} parts whose values are coverages
 */
export function hottestBar(label, parts) {
  if (!parts.some((part) => known(part.value))) return null;
  const rest = 100 - sumOf(parts);
  return shareBar({
    label,
    axis: { label: 'Coverage', unit: '%' },
    format: percent,
    legend: [],
    parts: [
      ...parts.map((part) => ({ ...part, color: seriesColor(0) })),
      { label: 'The rest of the run', value: rest > ROUNDING ? rest : null, color: OTHER_COLOR },
    ],
  });
}
