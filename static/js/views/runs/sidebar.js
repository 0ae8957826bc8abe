import { h } from '../../dom.js';
import { count } from '../../format.js';
import { href } from '../../url.js';
import { tourButton } from './tour.js';

/** @import { Page } from '../runs.js' */

/**
 * The projects. Ticks go along from one to another, so that any runs can be compared.
 * @param {Page} page
 * @param {{projects: {name: string, runs: number}[], trashed: number}} found
 */
export function sidebar(page, { projects, trashed }) {
  const { project: current, trash } = page.state;
  /** @type {(label: string, runs: number, isCurrent: boolean, address: () => string) => HTMLElement} */
  const entry = (label, runs, isCurrent, address) => {
    const link = h(
      'a',
      { href: address(), title: label, 'aria-current': isCurrent ? 'page' : null, 'data-focus': `project:${label}` },
      h('span', { class: 'clip' }, label),
      h('span', { class: 'number faint' }, count(runs)),
    );
    link.addEventListener('click', () => (link.href = address()));
    return link;
  };
  /** @param {string} project */
  const runsOf = (project) => () => href('runs', { project, ticked: trash ? null : page.state.ticked });
  const total = projects.reduce((sum, project) => sum + project.runs, 0);
  return h(
    'nav',
    { class: 'projects', 'aria-label': 'Projects' },
    entry('All runs', total, !current && !trash, runsOf('')),
    h('h2', null, 'Projects'),
    h(
      'div',
      { class: 'project-list' },
      projects.map(({ name, runs }) => entry(name, runs, name === current && !trash, runsOf(name))),
    ),
    tourButton(page, projects),
    entry('Trash', trashed, trash, () => href('runs', { trash: true })),
  );
}
