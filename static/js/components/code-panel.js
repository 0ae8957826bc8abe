/* A row's source beside its assembly. Pointing at a line of either marks its counterparts in the other. */
import { classes, h, loadStylesheet } from '../dom.js';
import { count, known, sourcePlace } from '../format.js';

/** @typedef {{file: string | null, line: number | null, text: string | null, samples: number | null}} CodeLine */
/** @typedef {CodeLine & {address: string | null}} Instruction */

/** The most lines that a pane holds at first; a button shows the rest. */
const FIRST_LINES = 3000;

await loadStylesheet('css/code-panel.css');

/**
 * Assembly often names a file without its folder.
 * @param {CodeLine} line
 */
const placeOf = ({ file, line }) => (line ? sourcePlace({ file: file ?? '?', first_line: line }) : '');

/**
 * @param {CodeLine[]} lines
 * @returns {(line: CodeLine) => HTMLElement | false}
 */
function samplesColumn(lines) {
  const most = lines.reduce((greatest, line) => Math.max(greatest, line.samples ?? 0), 0);
  return ({ samples }) => {
    const style = { '--share': `${(100 * (samples ?? 0)) / most}%` };
    return (
      most > 0 &&
      h(
        'span',
        { class: classes('code-samples', samples === most && 'hottest'), style, title: 'Samples' },
        samples ? count(samples) : '',
      )
    );
  };
}

/** @param {CodeLine[]} source */
function sharedIndent(source) {
  const indents = source.map(({ text }) => text?.search(/\S/) ?? -1).filter((indent) => indent >= 0);
  return indents.reduce((least, indent) => Math.min(least, indent), indents[0] ?? 0);
}

/**
 * @param {CodeLine[]} source
 * @param {Set<string>} compiled the places that have instructions
 */
function sourceLines(source, compiled) {
  const samples = samplesColumn(source);
  const indent = sharedIndent(source);
  /** @type {(line: CodeLine, index: number) => HTMLElement[]} */
  return (line, index) => {
    const before = source[index - 1];
    const place = placeOf(line);
    const element = h(
      'div',
      { class: classes('code-line', compiled.has(place) && 'compiled'), 'data-place': place },
      samples(line),
      h('span', { class: 'code-number' }, line.line),
      h('span', { class: 'code-text' }, line.text?.slice(indent)),
    );
    const skips = known(line.line) && known(before?.line) && line.line !== before.line + 1;
    const heading = line.file !== (before?.file ?? null) ? line.file : skips && '⋯';
    return heading ? [h('div', { class: 'code-file clip', title: line.file }, heading), element] : [element];
  };
}

/** @param {Instruction[]} assembly */
function assemblyLines(assembly) {
  const samples = samplesColumn(assembly);
  const inOneFile = new Set(assembly.filter(({ line }) => line).map(({ file }) => file)).size === 1;
  /** @param {Instruction} line */
  return (line) => [
    h(
      'div',
      { class: 'code-line instruction', 'data-place': placeOf(line) },
      samples(line),
      h('span', { class: 'code-number' }, line.address),
      h('span', { class: 'code-text clip', title: line.text }, line.text),
      h('span', { class: 'code-place clip' }, inOneFile && line.line ? `:${line.line}` : placeOf(line)),
    ),
  ];
}

/**
 * @template T
 * @param {string} label
 * @param {T[]} lines
 * @param {(line: T, index: number) => HTMLElement[]} draw
 * @param {string} whyEmpty
 */
function pane(label, lines, draw, whyEmpty) {
  const body = h('div', { class: 'code-lines' }, lines.slice(0, FIRST_LINES).flatMap(draw));
  const showAll = () => body.replaceWith(h('div', { class: 'code-lines' }, lines.flatMap(draw)));
  if (lines.length > FIRST_LINES)
    body.append(h('button', { class: 'button', onclick: showAll }, `Show all ${count(lines.length)} lines`));
  const scroller = h('div', { class: 'code-scroll', tabindex: 0, role: 'group', 'aria-label': label }, body);
  const content = lines.length ? scroller : h('p', { class: 'code-empty muted' }, whyEmpty);
  return h('div', { class: 'code-pane' }, h('h3', null, label), content);
}

/** @param {Element | null | undefined} line */
function reveal(line) {
  const scroller = line?.closest('.code-scroll');
  if (!(line instanceof HTMLElement) || !scroller) return;
  const top = line.offsetTop - scroller.scrollTop;
  if (top < 0 || top + line.offsetHeight > scroller.clientHeight)
    scroller.scrollTop = line.offsetTop - scroller.clientHeight / 3;
}

/**
 * Scrolls each pane to its most sampled line, once the panel has a size.
 * @param {HTMLElement} panel
 */
function revealHottest(panel) {
  const observer = new ResizeObserver(() => {
    if (!panel.clientHeight) return;
    observer.disconnect();
    for (const scroller of panel.querySelectorAll('.code-scroll'))
      reveal(scroller.querySelector('.hottest')?.parentElement);
  });
  observer.observe(panel);
}

/** @param {HTMLElement} panel */
function linkLines(panel) {
  /** @type {Element | null} */
  let picked = null;
  /** @type {(line: Element | null, mark: string) => Element[]} */
  const markLike = (line, mark) => {
    const place = line?.getAttribute('data-place');
    const alike = place ? [...panel.querySelectorAll(`[data-place="${CSS.escape(place)}"]`)] : [];
    for (const old of panel.querySelectorAll(`.${mark}`)) old.classList.remove(mark);
    for (const other of line ? [line, ...alike] : []) other.classList.add(mark);
    return alike;
  };
  /** @param {Element | null} line */
  const pick = (line) => {
    picked = line;
    reveal(line);
    reveal(markLike(line, 'picked').find((other) => other.parentElement !== line?.parentElement));
  };
  /** @param {Event} event */
  const lineOf = ({ target }) => (target instanceof Element ? target.closest('.code-line') : null);
  panel.addEventListener('pointerover', (event) => markLike(lineOf(event), 'linked'));
  panel.addEventListener('pointerleave', () => markLike(null, 'linked'));
  panel.addEventListener('click', (event) => pick(lineOf(event)));
  panel.addEventListener('keydown', (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step || !(event.target instanceof Element)) return;
    const lines = [...event.target.querySelectorAll('.code-line')];
    event.preventDefault();
    pick(lines[Math.max(0, (picked ? lines.indexOf(picked) : -1) + step)] ?? picked);
  });
}

/**
 * Takes the reply of /runs/ID/rows/KEY. In a narrow container, the assembly stands under the source.
 * @param {{source: CodeLine[], assembly: Instruction[]}} details
 */
export function codePanel({ source, assembly }) {
  const compiled = new Set(assembly.map(placeOf).filter(Boolean));
  const noSource = 'No source. Build with -g, profile where the source files are and, with ONE View, import the whole report.';
  const noAssembly = 'No assembly. A whole ONE View report or loopscope record has it for the code that they analyse.';
  const panel = h(
    'div',
    { class: 'code-panel' },
    pane('Source', source, sourceLines(source, compiled), noSource),
    pane('Assembly', assembly, assemblyLines(assembly), noAssembly),
  );
  linkLines(panel);
  revealHottest(panel);
  return panel;
}
