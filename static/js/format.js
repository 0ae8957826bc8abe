/* Figures as text. Whatever is not a finite number is shown as a dash, never as 0 or NaN. */

/** @typedef {number | null | undefined} Figure */

export const MISSING = '–';
const MINUS = '−';

/**
 * @param {unknown} value
 * @returns {value is number}
 */
export const known = (value) => Number.isFinite(value);

/**
 * Puts commas between thousands. Intl would too, but takes 20 ms of a first visit to start.
 * @param {string} digits
 */
const grouped = (digits) => digits.replace(/^\d{4,}/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ','));

/**
 * With `digits` decimals. A figure too small to show reads "<0.01", not zero.
 * @param {Figure} value
 */
export function fixed(value, digits = 2) {
  if (!known(value)) return MISSING;
  const step = 10 ** -digits;
  if (value !== 0 && Math.abs(value) < step / 2) return `${value < 0 ? `>${MINUS}` : '<'}${step.toFixed(digits)}`;
  return (value < 0 ? MINUS : '') + grouped(Math.abs(value).toFixed(digits));
}

/**
 * About three significant digits: 1,234, 31.1, 1.17, 0.15, 0.042.
 * @param {Figure} value
 */
export function figure(value) {
  if (!known(value)) return MISSING;
  const size = Math.abs(value);
  if (size === 0 || size >= 99.95) return fixed(value, 0);
  if (size >= 9.995) return fixed(value, 1);
  return fixed(value, size >= 0.0995 ? 2 : 3);
}

/** @param {Figure} value */
export const count = (value) => fixed(value, 0);

/** @param {Figure} value */
export const seconds = (value) => (known(value) ? `${figure(value)}\u00a0s` : MISSING);

const PREFIXES = ['', 'k', 'M', 'G', 'T', 'P'];

/**
 * What a run counted: "48.2 M", "930"; with its unit, "48.2 M instructions" or "48.2 MB".
 * @param {Figure} value
 */
export function amount(value, unit = '') {
  if (!known(value)) return MISSING;
  const power = Math.max(0, Math.min(PREFIXES.length - 1, Math.floor(Math.log10(Math.abs(value) / 0.9995) / 3)));
  const digits = power || !Number.isInteger(value) ? figure(value / 1000 ** power) : count(value);
  const words = power && unit === 'bytes' ? [`${PREFIXES[power]}B`] : [PREFIXES[power], unit];
  return [digits, ...words].filter(Boolean).join('\u00a0');
}

/**
 * A run's whole, in seconds or in what it counted.
 * @param {{profiled_s: Figure, amount?: Figure, unit?: string | null}} run
 */
export const runTotal = (run) => (run.unit ? amount(run.amount, run.unit) : seconds(run.profiled_s));

/** @param {Figure} value a percentage, from 0 to 100 */
export const percent = (value, digits = 1) => (known(value) ? `${fixed(value, digits)}%` : MISSING);

/** @param {Figure} value */
export const ratio = (value) => (known(value) ? `${fixed(value, value >= 99.995 ? 0 : 2)}×` : MISSING);

/**
 * A change, with its sign: `signed(1.17, seconds)` is "+1.17 s". One too small to show reads "≈0".
 * @param {Figure} value
 * @param {(value: number) => string} [format]
 */
export function signed(value, format = figure) {
  if (!known(value)) return MISSING;
  const size = format(Math.abs(value));
  if (size.startsWith('<')) return size.replace(/^<[\d.]+/, '≈0');
  return ['', '+', MINUS][value === 0 ? 0 : value > 0 ? 1 : 2] + size;
}

/**
 * A metric's value with its unit from the catalogue.
 * @param {Figure} value
 * @param {string} unit
 */
export function withUnit(value, unit) {
  if (unit === 's') return seconds(value);
  if (unit === '%') return percent(value);
  if (unit === 'x') return ratio(value);
  if (unit === '/s') return known(value) ? `${amount(value)}/s` : MISSING;
  if (unit === 'B') return known(value) ? bytes(Math.round(value)) : MISSING;
  const text = Number.isInteger(value) ? count(value) : figure(value);
  return unit && known(value) ? `${text}\u00a0${unit}` : text;
}

/**
 * "1 loop", "1,204 loops".
 * @param {number} amount
 * @param {string} noun
 */
export const plural = (amount, noun, nouns = `${noun}s`) => `${count(amount)} ${amount === 1 ? noun : nouns}`;

/** @param {number} size */
export function bytes(size) {
  const units = ['bytes', 'KiB', 'MiB', 'GiB'];
  const power = Math.min(units.length - 1, Math.floor(Math.log2(size || 1) / 10));
  return `${power ? figure(size / 1024 ** power) : size}\u00a0${units[power]}`;
}

/**
 * "2026-03-01 14:05", as it was recorded: many dates have no zone to convert from.
 * @param {string | null | undefined} iso
 */
export const dateTime = (iso) => (iso ? iso.slice(0, 16).replace('T', ' ') : MISSING);

/**
 * "mg.cpp:512-518", or "" for a row without a source file.
 * @param {{file?: string | null, first_line?: number | null, last_line?: number | null}} place
 */
export function sourcePlace({ file, first_line: first, last_line: last }) {
  if (!file) return '';
  const base = file.slice(file.lastIndexOf('/') + 1);
  if (!first) return base;
  return last && last !== first ? `${base}:${first}-${last}` : `${base}:${first}`;
}

/**
 * An error's message as a sentence.
 * @param {unknown} error
 */
export function errorText(error) {
  const message = error instanceof Error ? error.message : String(error);
  return /[.!?]$/.test(message) ? message : `${message}.`;
}
