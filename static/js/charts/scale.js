/* Maps values to pixels, and chooses round ticks. */

/** @typedef {{at: (value: number) => number, ticks: number[]}} Scale */
/** @typedef {[number, number]} Span */

/**
 * The least and the greatest of `values`, which may be many, ignoring those that are not finite.
 * @param {readonly (number | null | undefined)[]} values
 * @returns {Span}
 */
export function extent(values) {
  const finite = /** @type {number[]} */ (values.filter(Number.isFinite));
  if (!finite.length) return [0, 1];
  return [finite.reduce((a, b) => Math.min(a, b)), finite.reduce((a, b) => Math.max(a, b))];
}

/** @type {(domain: Span, range: Span) => (value: number) => number} */
export const project =
  ([low, high], [from, to]) =>
  (value) =>
    high === low ? (from + to) / 2 : from + ((value - low) / (high - low)) * (to - from);

/**
 * The domain is widened to round ticks, which are about `spacing` pixels apart.
 * @param {Span} domain
 * @param {Span} range
 * @param {{spacing?: number, whole?: boolean}} [options] `whole` keeps ticks to whole numbers
 * @returns {Scale}
 */
export function linearScale([low, high], range, { spacing = 80, whole = false } = {}) {
  const span = high - low || Math.abs(high) || 1;
  const rough = Math.max(span / Math.max(2, Math.abs(range[1] - range[0]) / spacing), whole ? 1 : 0);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const first = Math.floor(low / step + 1e-9);
  const last = Math.max(Math.ceil(high / step - 1e-9), first + 1);
  const ticks = Array.from({ length: last - first + 1 }, (_, i) => Number(((first + i) * step).toPrecision(12)));
  return { at: project([first * step, last * step], range), ticks };
}

/**
 * For positive values. Ticks are powers of two, as thread counts are, or of ten over a wide domain.
 * @param {Span} domain
 * @param {Span} range
 * @param {{spacing?: number}} [options]
 * @returns {Scale}
 */
export function logScale([low, high], range, { spacing = 40 } = {}) {
  const base = low > 0.1 && high / low <= 4096 ? 2 : 10;
  /** @param {number} value */
  const log = (value) => Math.log(value) / Math.log(base);
  const first = Math.floor(log(low) + 1e-9);
  const last = Math.max(Math.ceil(log(high) - 1e-9), first + 1);
  const every = Math.ceil(((last - first) * spacing) / Math.max(spacing, Math.abs(range[1] - range[0])));
  const ticks = Array.from({ length: Math.floor((last - first) / every) + 1 }, (_, i) => base ** (first + i * every));
  const place = project([first, last], range);
  return { at: (value) => place(log(value)), ticks };
}
