/* Links to the page of a function or loop. */
import { h } from '../dom.js';
import { rowLabel, shortName } from '../names.js';
import { href } from '../url.js';

/** @import { Row } from '../types.js' */

const NAME_ROOM = 32;

/**
 * @param {number} run
 * @param {{key: string}} row
 */
export const rowHref = (run, { key }) => href('row', { run, key });

/**
 * @param {number} run
 * @param {Row} row
 */
export const rowLink = (run, row, room = NAME_ROOM) =>
  h('a', { href: rowHref(run, row), title: row.name }, row.label ?? rowLabel(row, room));

/**
 * A link that, for a loop without a label, goes on to name its function.
 * @param {number} run
 * @param {Row} row
 */
export function rowWithFunction(run, row) {
  const owner = row.kind === 'loop' && !row.label && row.name;
  return [rowLink(run, row), owner && h('span', { title: owner }, ` in ${shortName(owner, NAME_ROOM)}`)];
}
