/* A row's source beside its assembly. Both open at the hottest line. Pointing at a line of either marks its
 * counterparts in the other, and picking or scrolling brings them into sight. */
import { classes, h } from '../dom.js';
import { count, known, sourcePlace } from '../format.js';
import { saved } from '../url.js';
import { kept } from '../visit.js';

/**
 * @typedef {{file: string | null, line: number | null, text: string | null, samples: number | null}
 *   & Record<string, any>} CodeLine
 * @typedef {CodeLine & {address: string | null, inlined_at?: string[]}} Instruction
 * @typedef {{key: string, label: string, format: (value: number) => string}} LineFigure a column before the code
 */

/** The most lines that a pane holds at first, around its hottest; a button shows the rest. */
const FIRST_LINES = 3000;
const SAMPLES = [{ key: 'samples', label: 'Samples', format: count }];

/**
 * Assembly often names a file without its folder.
 * @param {{file: string | null, line: number | null}} line
 */
export const placeOf = ({ file, line }) => (line ? sourcePlace({ file: file ?? '?', first_line: line }) : '');

/**
 * The innermost of `places` that an instruction comes from, itself or through inlined calls; or ''.
 * @param {Set<string>} places
 * @param {CodeLine} instruction
 * @returns {string}
 */
export const placeAmong = (places, instruction) => [placeOf(instruction), ...(instruction.inlined_at ?? [])].find((place) => places.has(place)) ?? '';

/**
 * The first of those with the most heat.
 * @template T
 * @param {T[]} lines
 * @param {(line: T) => number} heat
 * @returns {T | undefined}
 */
const hottest = (lines, heat) => lines.reduce((best, line) => (heat(line) > heat(best) ? line : best), lines[0]);

/** @param {Element} element */
const heatOf = (element) => Number(element.getAttribute('data-heat'));

/**
 * Those of `figures` that any line has. The first is a line's heat, and its greatest value fills a bar.
 * @param {CodeLine[]} lines
 * @param {LineFigure[]} figures
 */
function figureColumns(lines, figures) {
  const shown = figures.filter(({ key }) => lines.some((line) => line[key] > 0));
  const heat = (/** @type {CodeLine | undefined} */ line) => line?.[shown[0]?.key] ?? 0;
  const top = hottest(lines, heat);
  return {
    heat,
    top: heat(top) > 0 ? top : undefined,
    headings: shown.map(({ label }) => h('span', { class: 'code-figure' }, label)),
    /** @param {CodeLine} line */
    cells: (line) =>
      shown.map(({ key, format }) => {
        const style = { '--share': `${(100 * (line[key] ?? 0)) / heat(top)}%` };
        return h('span', { class: classes('code-figure', line === top && 'hottest'), style }, line[key] > 0 && format(line[key]));
      }),
  };
}

/** @typedef {ReturnType<typeof figureColumns>} Columns */

/** @param {CodeLine[]} source */
function sharedIndent(source) {
  const indents = source.map(({ text }) => text?.search(/\S/) ?? -1).filter((indent) => indent >= 0);
  return indents.reduce((least, indent) => Math.min(least, indent), indents[0] ?? 0);
}

/**
 * @param {CodeLine[]} source
 * @param {Columns} columns
 * @param {Set<string>} compiled the places that have instructions
 * @param {Set<string>} blamed those whose instructions are to blame
 */
function sourceLines(source, columns, compiled, blamed) {
  const indent = sharedIndent(source);
  /** @type {(line: CodeLine, before: CodeLine | undefined) => HTMLElement[]} */
  return (line, before) => {
    const place = placeOf(line);
    const element = h(
      'div',
      { class: classes('code-line', compiled.has(place) && 'compiled', blamed.has(place) && 'blamed'), 'data-place': place, 'data-heat': columns.heat(line) },
      columns.cells(line),
      h('span', { class: 'code-number' }, line.line),
      h('span', { class: 'code-text' }, line.text?.slice(indent)),
    );
    const skips = known(line.line) && known(before?.line) && line.line !== before.line + 1;
    const heading = line.file !== (before?.file ?? null) ? line.file : skips && '⋯';
    return heading ? [h('div', { class: 'code-file clip', title: line.file }, heading), element] : [element];
  };
}

/**
 * @param {Instruction[]} assembly
 * @param {Columns} columns
 * @param {(line: CodeLine) => boolean} isBlamed
 */
function assemblyLines(assembly, columns, isBlamed) {
  const inOneFile = new Set(assembly.filter(({ line }) => line).map(({ file }) => file)).size === 1;
  /** @param {CodeLine} line */
  return (line) => [
    h(
      'div',
      { class: classes('code-line instruction', isBlamed(line) && 'blamed'), 'data-place': placeOf(line), 'data-heat': columns.heat(line) },
      columns.cells(line),
      h('span', { class: 'code-number' }, line.address),
      h('span', { class: 'code-text clip', title: line.text }, line.text),
      h('span', { class: 'code-place clip', title: line.written_at }, inOneFile && line.line ? `:${line.line}` : placeOf(line)),
    ),
  ];
}

/**
 * @param {string} label
 * @param {CodeLine[]} lines
 * @param {Columns} columns
 * @param {(line: CodeLine, before: CodeLine | undefined) => HTMLElement[]} draw
 * @param {string} start a place that must be among the first lines, if it is here
 */
function pane(label, lines, columns, draw, start) {
  /** @param {CodeLine[]} shown */
  const drawn = (shown) => h('div', { class: 'code-lines' }, shown.flatMap((line, at) => draw(line, shown[at - 1])));
  const middle = hottest(lines.filter((line) => placeOf(line) === start), columns.heat) ?? columns.top ?? lines[0];
  const first = Math.max(0, Math.min(lines.indexOf(middle) - FIRST_LINES / 2, lines.length - FIRST_LINES));
  const scroller = h('div', { class: 'code-scroll', tabindex: 0, role: 'group', 'aria-label': label });
  scroller.append(drawn(lines.slice(first, first + FIRST_LINES)));
  const showAll = h('button', { class: 'button quiet' }, `Show all ${count(lines.length)} lines`);
  showAll.addEventListener('click', () => {
    scroller.replaceChildren(drawn(lines));
    showAll.remove();
    reveal(hottest(linesOf(scroller), heatOf));
  });
  const head = h('div', { class: 'code-head' }, columns.headings, h('h3', null, label), lines.length > FIRST_LINES && showAll);
  return h('div', { class: 'code-pane' }, head, scroller);
}

/**
 * @param {Element} within
 * @param {string} [place]
 * @returns {HTMLElement[]}
 */
const linesOf = (within, place) =>
  [...within.querySelectorAll(place === undefined ? '.code-line' : `[data-place="${CSS.escape(place || '-')}"]`)].filter(
    (line) => line instanceof HTMLElement,
  );

/** @param {HTMLElement} line */
function inSight(line) {
  const { scrollTop = 0, clientHeight = 0 } = line.offsetParent ?? {};
  return line.offsetTop >= scrollTop && line.offsetTop + line.offsetHeight <= scrollTop + clientHeight;
}

/**
 * @param {HTMLElement | undefined} line
 * @param {boolean} [always] even if it is in sight of its pane, whose end may be below the window's
 */
function reveal(line, always) {
  const scroller = line?.offsetParent;
  if (scroller && (always || !inSight(line))) scroller.scrollTop = line.offsetTop - scroller.clientHeight / 3;
}

/**
 * @param {HTMLElement} panel
 * @param {string} start
 * @param {boolean} isSought the page was opened for this line, and scrolls to it
 */
function linkLines(panel, start, isSought) {
  const scrollers = [...panel.querySelectorAll('.code-scroll')];
  /** @type {HTMLElement | undefined} */
  let picked;
  /** @param {HTMLElement | undefined} line */
  const counterparts = (line) =>
    scrollers.flatMap((scroller) => (line && !scroller.contains(line) ? linesOf(scroller, line.dataset.place) : []));
  /** @type {(line: HTMLElement | undefined, name: string) => void} */
  const mark = (line, name) => {
    for (const old of panel.querySelectorAll(`.${name}`)) old.classList.remove(name);
    for (const alike of line ? [line, ...linesOf(panel, line.dataset.place)] : []) alike.classList.add(name);
  };
  /** @param {HTMLElement | undefined} line */
  const pick = (line) => {
    picked = line ?? picked;
    mark(picked, 'picked');
    for (const shown of [picked, hottest(counterparts(picked), heatOf)]) reveal(shown);
  };
  /** @param {Event} event */
  const lineOf = ({ target }) => (target instanceof Element && target.closest('div[data-place]')) || undefined;
  panel.addEventListener('pointerover', (event) => mark(/** @type {HTMLElement} */ (lineOf(event)), 'linked'));
  panel.addEventListener('pointerleave', () => mark(undefined, 'linked'));
  panel.addEventListener('click', (event) => pick(/** @type {HTMLElement} */ (lineOf(event))));
  panel.addEventListener('keydown', (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step || !(event.target instanceof Element)) return;
    const lines = linesOf(event.target);
    const from = lines.find((line) => line === picked) ?? hottest(counterparts(picked), heatOf);
    event.preventDefault();
    pick(from ? lines[lines.indexOf(from) + step] : lines.find(inSight));
  });
  for (const scroller of scrollers) {
    // Only the pane under the pointer leads, or the two would chase each other.
    scroller.addEventListener('scroll', () => {
      if (!scroller.matches(':hover') || (picked && scroller.contains(picked) && inSight(picked))) return;
      const leader = hottest(linesOf(scroller).filter(inSight), heatOf);
      if (!counterparts(leader).some(inSight)) reveal(hottest(counterparts(leader), heatOf));
    });
  }
  const opening = new ResizeObserver(() => {
    if (!panel.clientHeight) return;
    opening.disconnect();
    for (const scroller of scrollers) reveal(hottest(linesOf(scroller), heatOf), true);
    pick(hottest(linesOf(scrollers[0], start), heatOf));
    if (isSought) panel.scrollIntoView({ block: 'nearest' });
  });
  opening.observe(panel);
}

/**
 * The place of the hottest source line or, where only instructions have samples, the one whose instructions have most.
 * @param {CodeLine[]} source
 * @param {CodeLine | undefined} top
 * @param {Instruction[]} assembly
 */
function hottestPlace(source, top, assembly) {
  if (top) return placeOf(top);
  const samples = new Map(source.map((line) => [placeOf(line), 0]));
  for (const line of assembly) {
    const sum = samples.get(placeOf(line));
    if (known(sum)) samples.set(placeOf(line), sum + (line.samples ?? 0));
  }
  const [place, most] = hottest([...samples], ([, sum]) => sum) ?? ['', 0];
  return most > 0 ? place : '';
}

/**
 * Moves each instruction of an inlined function that `source` lacks to the line that calls it.
 * @param {CodeLine[]} source
 * @param {Instruction[]} assembly
 * @returns {Instruction[]}
 */
function atLinesOf(source, assembly) {
  const lines = new Map(source.map((line) => [placeOf(line), line]));
  const places = new Set(lines.keys());
  return assembly.map((instruction) => {
    const caller = instruction.inlined_at && lines.get(placeAmong(places, instruction));
    return caller ? { ...instruction, file: caller.file, line: caller.line, written_at: placeOf(instruction) } : instruction;
  });
}

/**
 * Takes the reply of /runs/ID/rows/KEY. In a narrow container, the assembly stands under the source.
 * @param {{source: CodeLine[], assembly: Instruction[]}} details
 * @param {{figures?: LineFigure[], start?: string, blame?: string | null}} [options] the source's columns, the
 *   `placeOf` to open at, and the role of the instructions to mark
 */
export function codePanel({ source, assembly: listed }, { figures = SAMPLES, start, blame } = {}) {
  const assembly = atLinesOf(source, listed);
  const isBlamed = (/** @type {CodeLine} */ { roles }) => Boolean(blame && roles?.includes(blame));
  const blamed = new Set(assembly.filter(isBlamed).map(placeOf).filter(Boolean));
  const [ofSource, ofAssembly] = [figureColumns(source, figures), figureColumns(assembly, SAMPLES)];
  const compiled = new Set(assembly.map(placeOf).filter(Boolean));
  const place = start || hottestPlace(source, ofSource.top, assembly);
  const lacking = saved?.has_code === false
    ? 'Source code and assembly were left out of this file.'
    : !source.length
    ? 'No source. Build with -g, profile where the source files are and, with ONE View, import the whole report.'
    : source.every(({ text }) => !text)
    ? 'The text of these lines was not available. Profile where the source files are.'
    : !assembly.length && 'No assembly. A whole ONE View report or loopscope record has it for the loops that they analyse.';
  const panel = h(
    'div',
    { class: 'code-panel' },
    source.length > 0 && pane('Source', source, ofSource, sourceLines(source, ofSource, compiled, blamed), place),
    assembly.length > 0 && pane('Assembly', assembly, ofAssembly, assemblyLines(assembly, ofAssembly, isBlamed), place),
    lacking && h('p', { class: 'code-lacking muted' }, lacking),
  );
  if (source.length || assembly.length) linkLines(panel, place, Boolean(start) && !kept('page'));
  return panel;
}
