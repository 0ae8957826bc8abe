/* Shortens a function's name to one line, always keeping the function's own name. */
import { sourcePlace } from './format.js';

/** @import { Row } from './types.js' */

/** @typedef {{text: string, bracket: string}} Part plain text, or a whole group and its opening bracket */

/** @type {Record<string, string>} */
const CLOSING = { '(': ')', '<': '>', '[': ']', '{': '}' };

// The first alternatives hold brackets that group nothing.
const TOKEN =
  /\(anonymous namespace\)|\.\(\*\w+\)|\boperator ?(?:\(\)|\[\]|<=>|<<=?|>>=?|->\*?|[<>]=?| [a-z]+)|->|[()<>[\]{}]|\w+|[^]/g;

/**
 * Splits a name at its outermost brackets. A group that was cut short runs to the end.
 * @param {string} name
 */
function split(name) {
  /** @type {Part[]} */
  const parts = [];
  /** @type {string[]} */
  const open = [];
  for (const [token] of name.matchAll(TOKEN)) {
    const opens = Object.hasOwn(CLOSING, token);
    if (!open.length) parts.push({ text: '', bracket: opens ? token : '' });
    parts[parts.length - 1].text += token;
    if (opens) open.push(CLOSING[token]);
    else if (open.at(-1) === token || (token === ')' && open.includes(token))) open.length = open.lastIndexOf(token);
  }
  return parts;
}

/**
 * What a folded group shows. Instances of a template that runs lambdas differ only in where the lambda
 * was written, so that function's name stays.
 * @param {Part} group
 */
function folded({ text, bracket }) {
  const lambda = bracket === '<' ? text.search(/\)( const)?::\{lambda/) : -1;
  let start = lambda;
  for (let depth = 0; start > 0; start--) {
    if (')>'.includes(text[start])) depth++;
    else if ('(<'.includes(text[start])) depth--;
    else if (!depth) break;
  }
  const host = /\w{1,64}$/.exec(text.slice(0, start + 1));
  return `${bracket}…${host ? `${host[0]}…` : ''}${CLOSING[bracket]}`;
}

/**
 * @param {string} bracket
 * @returns {(parts: Part[]) => Part[]}
 */
const fold = (bracket) => (parts) =>
  parts.map((part, index) => {
    const folds = part.bracket === bracket && part.text.length > 3 && index > 0 && parts[index - 1].text !== ' ';
    return folds ? { bracket, text: folded(part) } : part;
  });

/**
 * The index of the arguments, or of the end: the function's own name is the last word before it.
 * @param {Part[]} parts
 */
function argumentsIndex(parts) {
  const index = parts.findIndex((part, at) => part.bracket === '(' && at > 0 && parts[at - 1].text !== ' ');
  return index < 0 ? parts.length : index;
}

/** @param {Part[]} parts */
function dropReturnType(parts) {
  const end = argumentsIndex(parts);
  if (end === parts.length) return parts;
  const operator = parts.findIndex((part) => /^operator\b/.test(part.text));
  const head = parts.slice(0, operator < 0 ? end : Math.min(operator, end));
  return parts.slice(head.map((part) => part.text).lastIndexOf(' ') + 1);
}

/**
 * Drops as few of the outer scopes as make the name fit.
 * @param {Part[]} parts
 * @param {number} room
 */
function dropScopes(parts, room) {
  const end = argumentsIndex(parts);
  let length = join(parts).length;
  let start = 0;
  for (let at = 0; at + 2 < end; at++) {
    if (parts[at].text === ':' && parts[at + 1].text === ':') {
      start = at;
      if (length < room) break;
    }
    length -= parts[at].text.length;
  }
  return start ? [{ text: '…', bracket: '' }, ...parts.slice(start)] : parts;
}

/** @param {Part[]} parts */
const join = (parts) => parts.map((part) => part.text).join('');

/**
 * Folds arguments, then templates, then the return type and outer scopes, until the name fits in `room`
 * characters. What is left may still be longer.
 * @param {string | null | undefined} name
 */
export function shortName(name, room = 48) {
  if (!name) return '(unnamed)';
  if (name.length <= room) return name;
  let parts = split(name);
  for (const step of [fold('('), fold('<'), dropReturnType, dropScopes]) {
    parts = step(parts, room);
    if (join(parts).length <= room) break;
  }
  return join(parts).replace(/^__\w+?_MOD_/, (module) => (join(parts).length > room ? '…' : module));
}

/**
 * "Loop 12", or "Loop" where the profiler gave it no number.
 * @param {{number?: number | null}} loop
 */
export const loopName = (loop) => (loop.number == null ? 'Loop' : `Loop ${loop.number}`);

/**
 * A function's short name, or "Loop 12 (mg.cpp:512-518)".
 * @param {Pick<Row, 'kind' | 'name'> & Partial<Row>} row
 */
export function rowLabel(row, room = 48) {
  if (row.kind !== 'loop') return shortName(row.name, room);
  const place = sourcePlace(row);
  return place ? `${loopName(row)} (${place})` : loopName(row);
}

/**
 * Labels that are alike get their `detail` if that tells them apart, and else a count.
 * @param {string[]} labels
 * @param {(index: number) => string | null | undefined} detail
 */
export function distinct(labels, detail) {
  return labels.map((label, index) => {
    const twins = [...labels.keys()].filter((other) => labels[other] === label);
    if (twins.length < 2) return label;
    const isTelling = detail(index) && twins.every((other) => other === index || detail(other) !== detail(index));
    return `${label} (${isTelling ? detail(index) : twins.indexOf(index) + 1})`;
  });
}

/** @param {string | null | undefined} module */
export const moduleName = (module) => module || '(no module)';
