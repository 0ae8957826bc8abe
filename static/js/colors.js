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
  ['TBB', 1],
  ['Math', 2],
  ['MPI', 3],
  ['System', 4],
  ['Pthread', 4],
  ['Memory', 5],
  ['String', 5],
  ['IO', 7],
  ['Others', -1],
]);
const LIBRARY_SERIES = 6;

/**
 * A category has one colour on every page.
 * @param {string} category
 */
export const categoryColor = (category) => seriesColor(CATEGORY_SERIES.get(category) ?? LIBRARY_SERIES);
