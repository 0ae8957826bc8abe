/* A saved file's search: the server's (base/search.c) for what is printed in a row. */

/** @param {string} text */
const fold = (text) => text.normalize('NFKC').toLowerCase();

/**
 * @param {string} word
 * @param {any} row
 */
function namesLine(word, row) {
  const [, file = '', line] = /^(?:([^:]*):)?(\d+)$/.exec(word) ?? [];
  const holds = (/** @type {any} */ place) =>
    fold(place.file ?? '').includes(file) && Number(line) >= place.first_line && Number(line) <= place.last_line;
  return Boolean(line) && Boolean(file || row.kind === 'loop') && [row, ...(row.regions ?? [])].some(holds);
}

/**
 * Returns a test: whether each word is in the row's names or places.
 * @param {string} typed
 * @returns {(row: any) => boolean}
 */
export function searchFor(typed) {
  const words = fold(typed.replaceAll('…', ' ').replaceAll('–', '-'))
    .split(/\s+/)
    .map((word) => word.replace(/^\(|[),]+$/g, ''))
    .filter(Boolean);
  return (row) => {
    const places = [row, ...(row.regions ?? [])].map(({ file, first_line: first, last_line: last }) => file && `${file}:${first}-${last}`);
    const number = row.kind === 'loop' && `loop ${row.number ?? ''}`;
    const text = fold([row.name, row.label, row.source_function, number, ...places].filter(Boolean).join(' '));
    return words.every((word) => text.includes(word) || namesLine(word, row));
  };
}
