/* A run's name, main facts, warnings and tabs. */
import { badge } from '../components/layout.js';
import { popover } from '../components/popover.js';
import { runMenu } from '../components/run-actions.js';
import { h } from '../dom.js';
import { count, dateTime, known, plural, runTotal, seconds } from '../format.js';
import { href, navigate, saved } from '../url.js';
import { VIEWS, listsSource } from '../view.js';
import { compareMenu } from './compare-menu.js';

/** @import { Run } from '../types.js' */
/** @import { RunPage } from '../view.js' */

const SHOWN_TAGS = 3;

/** @param {Run} run */
function facts(run) {
  const tags = run.tags.slice(0, SHOWN_TAGS).map((tag) => badge(tag));
  const text = [
    known(run.profiled_s) && `${run.profiled_inferred ? 'about ' : ''}${seconds(run.profiled_s)} profiled`,
    run.unit && runTotal(run),
    run.threads && plural(run.threads, 'thread'),
    (run.processes ?? 0) > 1 && `${count(run.processes)} processes`,
    run.host,
    run.date && dateTime(run.date),
    run.notes,
  ]
    .filter(Boolean)
    .join(' · ');
  const title = run.profiled_inferred ? 'The report states no total: it is inferred from the rows.' : text;
  return h('span', { class: 'run-facts clip', title }, tags, text);
}

/** @param {Run} run */
function warnings({ warnings: messages }) {
  const items = () => messages.map((message) => h('li', null, message));
  return popover(plural(messages.length, 'warning'), () => h('ul', { class: 'run-warnings' }, items()), {
    icon: 'warning',
    kind: 'quiet warning',
  });
}

/**
 * @param {Run} run
 * @param {string} current
 */
function tabs(run, current) {
  /** @type {Record<string, number>} */
  const counts = { loops: run.loop_count, ...(!listsSource(run) && { functions: run.function_count }) };
  const links = [...VIEWS]
    .filter(([name, { tab }]) => tab && (tab(run) || name === current))
    .map(([name, view]) =>
      h(
        'a',
        { href: href(name, { run: run.id }), 'aria-current': name === current ? 'page' : null, 'data-focus': name },
        view.label,
        name in counts && h('span', { class: 'faint' }, count(counts[name])),
      ),
    );
  return h('nav', { class: 'tabs', 'aria-label': 'Views of this run' }, links);
}

/**
 * @param {RunPage} page
 * @param {string} current the view's name
 */
export function runHeader({ run, session, reload }, current) {
  const siblings = { project: run.project };
  const leave = () => navigate(href('runs', siblings));
  const title = h(
    'div',
    { class: 'run-title' },
    run.project && !saved && [
      h('a', { class: 'clip', href: href('runs', siblings), title: run.project }, run.project),
      h('span', { class: 'faint' }, '/'),
    ],
    h('h1', { class: 'clip', title: run.name }, run.name),
    facts(run),
    run.warnings.length > 0 && warnings(run),
    !saved && [compareMenu(run, session), runMenu(run, session, { onChange: reload, onDelete: leave })],
  );
  return h('header', { class: 'run-header' }, title, tabs(run, current));
}
