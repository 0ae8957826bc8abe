/* Chart colours, as CSS values. Set them with `style`, as in `{style: {fill: seriesColor(0)}}`. */

const SERIES_COUNT = 8;
export const OTHER_COLOR = 'var(--series-other)';

/**
 * The colour of the series at `index`; grey once the palette is used up.
 * @param {number} index
 */
export const seriesColor = (index) => (index >= 0 && index < SERIES_COUNT ? `var(--series-${index + 1})` : OTHER_COLOR);

const CATEGORY_SERIES = new Map([
  ['Application', 0],
  ['OpenMP', 1],
  ['Math', 2],
  ['MPI', 3],
  ['System', 4],
  ['Memory', 5],
  ['IO', 7],
  ['Others', -1],
]);
const LIBRARY_SERIES = 6;
/** The palette is too short for all, so these take a lighter shade of their kin's colour. */
const KIN = new Map([
  ['TBB', 'OpenMP'],
  ['Pthread', 'System'],
  ['String', 'Memory'],
]);

/**
 * A category has one colour on every page.
 * @param {string} category
 */
export function categoryColor(category) {
  const color = seriesColor(CATEGORY_SERIES.get(KIN.get(category) ?? category) ?? LIBRARY_SERIES);
  return KIN.has(category) ? `color-mix(in srgb, ${color} 55%, white)` : color;
}
