/* The stored runs, by project, and the trash. */
import { get } from '../api.js';
import { compareAll } from '../components/compare-link.js';
import { button, linkButton, searchBox } from '../components/controls.js';
import { answer, spacer, strong, toolbar } from '../components/layout.js';
import { emptyState } from '../components/states.js';
import { h } from '../dom.js';
import { count, known, plural, seconds } from '../format.js';
import { GRID_PARAMS, createGrid } from '../grid/grid.js';
import { columnPicker, csvLink } from '../grid/tools.js';
import { flag, href, list, live, text } from '../url.js';
import { runColumns, runHref } from './runs/columns.js';
import { sidebar } from './runs/sidebar.js';
import { Ticks } from './runs/ticks.js';
import { loadTour } from './runs/tour.js';
import { ALL_ROWS, emptyTrash } from './runs/trash.js';
import { welcome } from './runs/welcome.js';

/** @import { List, RunSummary } from '../types.js' */
/** @typedef {import('../view.js').Page<typeof params>} Page */

export const styles = ['css/runs.css'];
export const params = {
  ...GRID_PARAMS,
  project: text(),
  tag: text(),
  trash: flag(),
  tour: flag(),
  q: live(text()),
  ticked: live(list()),
};

/** @param {RunSummary} run */
const runLink = (run) => strong(h('a', { href: runHref(run) }, run.name));

/**
 * @param {Page} page
 * @param {{total: number, latest?: RunSummary, shortest?: RunSummary, longest?: RunSummary}} found
 */
function sentence({ state }, { total, latest, shortest, longest }) {
  if (state.trash) return total > 0 && answer('These runs can be restored until the trash is emptied.');
  if (!latest) return null;
  if (state.project && known(shortest?.profiled_s) && longest && longest.profiled_s !== shortest.profiled_s) {
    return answer(
      [
        `Of ${plural(total, 'run')}, `,
        runLink(shortest),
        ' is the shortest, at ',
        strong(seconds(shortest.profiled_s)),
      ],
      [', and ', runLink(longest), ` the longest, at ${seconds(longest.profiled_s)}.`],
    );
  }
  return answer(
    total > 1 ? `${plural(total, 'run')}. The latest is ` : 'One run: ',
    runLink(latest),
    !state.project && ` in ${latest.project}`,
    known(latest.profiled_s) && `, at ${seconds(latest.profiled_s)}`,
    '.',
  );
}

/**
 * @param {Page} page
 * @param {{total: number, trashed: number, inTrash: RunSummary[]}} found
 */
function heading(page, found) {
  const { total } = found;
  const { project, tag, trash } = page.state;
  const compare = () => compareAll({ project, tag }, page.session);
  return toolbar(
    h('h1', { class: 'clip' }, trash ? 'Trash' : project || 'All runs'),
    tag && button(`Tagged ${tag}`, () => page.set({ tag: '' }), { icon: 'close', title: 'Stop filtering by this tag' }),
    spacer(),
    trash
      ? page.session.can_edit &&
          button('Empty the trash', () => emptyTrash(page, found), { kind: 'danger', disabled: !total })
      : [
          project && total > 1 && linkButton('History', href('history', { project }), { icon: 'history' }),
          (project || tag) && total > 1 && button(`Compare all ${count(total)}`, compare, { icon: 'compare' }),
          page.session.can_edit && linkButton('Import a report', href('import', { project }), { icon: 'upload' }),
        ],
  );
}

/** @param {Page} page */
function noRuns(page) {
  if (page.state.q)
    return emptyState(
      'No runs match',
      'Try another word.',
      button('Clear the search', () => page.set({ q: '' })),
    );
  if (page.state.trash) return emptyState('The trash is empty', 'Deleted runs wait here until you empty it.');
  return emptyState('No runs here', 'They may have been moved or deleted.', linkButton('See all runs', './'));
}

/** @param {Page} page */
async function survey(page) {
  const { project, tag, trash, ticked } = page.state;
  /** @type {(query: import('../url.js').Query) => Promise<List<RunSummary>>} */
  const first = (query) => get('/runs', { project, tag, trash, limit: 1, ...query }, page.signal);
  const [projects, trashed, latest, shortest, longest] = await Promise.all([
    get('/projects', { limit: 1000 }, page.signal),
    first({ project: null, tag: null, trash: true, limit: trash || ticked.length ? ALL_ROWS : 1 }),
    first({}),
    project ? first({ sort: 'profiled_s' }) : null,
    first({ sort: '-profiled_s' }),
  ]);
  return {
    projects: projects.rows,
    trashed: trashed.total,
    inTrash: trashed.rows,
    total: latest.total,
    latest: latest.rows[0],
    shortest: shortest?.rows[0],
    longest: longest.rows[0],
  };
}

/** @param {Page} page */
export async function render(page) {
  const { project, tag, trash } = page.state;
  const found = await survey(page);
  if (!found.projects.length && !trash) return { element: welcome(page.session, found.trashed) };

  const ticks = new Ticks(page, found.inTrash);
  const creating = createGrid(page, {
    label: 'Runs',
    noun: 'run',
    path: '/runs',
    query: () => ({ project, tag, trash, q: page.state.q }),
    columns: runColumns(page, ticks, found),
    rowKey: (run) => String(run.id),
    rowHref: runHref,
    onTick: (run) => ticks.toggle(run),
    describe: (run) => [run.name, run.notes ?? run.command ?? run.credit].filter(Boolean).join(' · '),
    empty: () => noRuns(page),
  });
  const [grid, tour] = await Promise.all([creating, !project && !tag && !trash && loadTour(page, found.projects)]);
  const search = searchBox('Search runs', page.state.q, (q) => page.set({ q }, { replace: Boolean(page.state.q) }));
  const tools = toolbar(search, ticks.bar, spacer(), columnPicker(grid), csvLink(grid));
  const content = h(
    'div',
    { class: 'stack' },
    heading(page, found),
    tour || sentence(page, found),
    tools,
    grid.element,
  );
  return {
    title: trash ? 'Trash' : project || 'Runs',
    element: h('div', { class: 'page fill runs' }, sidebar(page, found), content),
    update(/** @type {Set<string>} */ changed) {
      search.show(page.state.q);
      if (changed.has('ticked')) ticks.show();
      return grid.update(changed);
    },
  };
}
