/* A row's source and assembly. A source function has its lines from the call stacks, and its instructions from the
 * symbols that run it most. */
import { get } from '../../api.js';
import { codePanel, placeAmong, placeOf } from '../../components/code-panel.js';
import { card, functionName } from '../../components/layout.js';
import { h } from '../../dom.js';
import { known, percent, seconds } from '../../format.js';
import { href } from '../../url.js';

/** @import { CodeLine, Instruction, LineFigure } from '../../components/code-panel.js' */
/** @import { RowDetails, RowPage } from '../row.js' */
/** @import { Calls } from './calls.js' */

const SHOWN_SYMBOLS = 3;

/** @type {Record<string, string>} */
const BLAME_WORDS = {
  chain: 'The chain that each iteration waits for',
  divide: 'Divisions and roots',
  stream: 'Accesses that wait for memory',
  strided: 'Strided accesses',
  indirect: 'Indirect accesses',
  spill: 'Spills',
  call: 'Calls',
  branch: 'Branches',
};

/**
 * The total shows only if some line calls something.
 * @param {CodeLine[]} lines
 * @returns {LineFigure[]}
 */
function lineFigures(lines) {
  const [key, format] = lines.some((line) => known(line.time_s)) ? ['time_s', seconds] : ['coverage', percent];
  const own = { key, label: 'Own', format };
  const total = { key: `total_${key}`, label: 'Total', format };
  return lines.some((line) => line.total_coverage > line.coverage) ? [total, own] : [own];
}

/**
 * The instructions of `lines` and of what is inlined there. One without a line goes with the one before it.
 * @param {CodeLine[]} lines
 * @param {Instruction[]} assembly
 */
function instructionsOf(lines, assembly) {
  const places = new Set(lines.map(placeOf));
  let isWithin = !lines.length;
  return assembly.filter((each) => (isWithin = each.line && lines.length ? Boolean(placeAmong(places, each)) : isWithin));
}

/**
 * @param {RowPage} page
 * @param {RowDetails} details
 * @param {Calls | null} calls
 */
export async function codeCard({ run, state, signal }, details, calls) {
  const start = state.line;
  const blame = details.cause?.blamed_role;
  const isMarked = blame && details.assembly.some(({ roles }) => roles?.includes(blame));
  const legend = isMarked && h('span', { class: 'blame-key' }, BLAME_WORDS[blame]);
  if (!calls?.key) return card({ title: 'Code', actions: legend }, codePanel(details, { start, blame }));
  const isSource = calls.key === state.key;
  const others = isSource ? calls.symbols.slice(0, SHOWN_SYMBOLS) : [{ key: calls.key, name: calls.label }];
  const links = others.map(({ key, name }, index) => [
    index > 0 && ', ',
    functionName(name, { href: href('row', { run: run.id, key }), room: 48 }),
  ]);
  const actions = links.length > 0 && h('span', { class: 'muted' }, isSource ? 'Compiled into ' : 'Compiled from ', links);
  if (!isSource && details.source.length) return card({ title: 'Code', actions: [legend, actions] }, codePanel(details, { start, blame }));
  const source = calls.lines.filter(({ line }) => line);
  const hosts = calls.symbols.slice(0, isSource ? SHOWN_SYMBOLS : 0);
  const listings = await Promise.all(hosts.map(({ key }) => get(`/runs/${run.id}/rows/${key}`, {}, signal)));
  const assembly = hosts.length ? listings.flatMap((listing) => instructionsOf(source, listing.assembly)) : details.assembly;
  return card({ title: 'Code', actions }, codePanel({ source, assembly }, { start, figures: lineFigures(source) }));
}
