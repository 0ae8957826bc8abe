/* Leads a newcomer to the pages that the example runs show best. */
import { get, send } from '../../api.js';
import { compareHref } from '../../components/compare-link.js';
import { button } from '../../components/controls.js';
import { icon } from '../../components/icons.js';
import { answer } from '../../components/layout.js';
import { h } from '../../dom.js';
import { href, navigate } from '../../url.js';

/** @import { RunSummary } from '../../types.js' */

/** The projects of examples/runs. */
const CLOVERLEAF = 'CloverLeaf';
const GROMACS = 'GROMACS loops';
const SENSORS = 'Sensors (OpenMP tuning)';
const DRIZZLE = 'Drizzle (why loops are slow)';
const PLATE = 'Plate (MPI imbalance)';
const EXAMPLES = [CLOVERLEAF, DRIZZLE, GROMACS, PLATE, SENSORS, 'GROMACS on Arm'];

/**
 * A stop takes the runs of its project that have `name` in theirs, and is left out with fewer than `least`.
 * @type {{
 *   question: string, about: string, project: string, name: string, least: number,
 *   address: (runs: RunSummary[]) => string,
 * }[]}
 */
const STOPS = [
  {
    question: 'Which run wins?',
    about: 'Nine CloverLeaf runs, paired across compilers',
    project: CLOVERLEAF,
    name: '',
    least: 2,
    address: compareHref,
  },
  {
    question: 'What to fix first?',
    about: 'A perf recording with three slow loops',
    project: SENSORS,
    name: 'Original, GCC, 2 threads',
    least: 1,
    address: ([run]) => href('overview', { run: run.id }),
  },
  {
    question: 'Why is it slow?',
    about: 'Six loops, each held back by something else',
    project: DRIZZLE,
    name: 'Six slow loops',
    least: 1,
    address: ([run]) => href('overview', { run: run.id }),
  },
  {
    question: 'Who calls it?',
    about: 'The flame graph of an MPI job',
    project: PLATE,
    name: '',
    least: 1,
    address: ([run]) => href('calls', { run: run.id }),
  },
  {
    question: 'Which rank is late?',
    about: 'One of its ranks holds the others up',
    project: PLATE,
    name: '',
    least: 1,
    address: ([run]) => href('threads', { run: run.id }),
  },
  {
    question: 'Did the fixes help?',
    about: 'The same program, commit by commit',
    project: SENSORS,
    name: 'GCC, 2 threads',
    least: 2,
    address: () => href('history', { project: SENSORS, q: 'GCC, 2 threads' }),
  },
  {
    question: 'Does it scale?',
    about: 'Its speedup on one, two and four threads',
    project: SENSORS,
    name: 'Original, GCC',
    least: 2,
    address: (runs) => href('scaling', { runs: runs.map((run) => run.id) }),
  },
  {
    question: 'Which loop is hot?',
    about: 'The function and loop tree of GROMACS',
    project: GROMACS,
    name: 'functions and loops',
    least: 1,
    address: ([run]) => href('functions', { run: run.id }),
  },
];

/**
 * Leads to the tour, and first stores the examples if there are none.
 * @param {import('../runs.js').Page} page
 * @param {{name: string}[]} projects
 */
export function tourButton({ session }, projects) {
  const stored = projects.filter(({ name }) => EXAMPLES.includes(name)).length;
  if (stored === projects.length || !(stored || session.can_edit)) return null;
  const open = async () => {
    if (!stored) await send('POST', '/examples');
    navigate(href('runs', { tour: true }));
  };
  return button(stored ? 'Tour the examples' : 'Load example runs', open, { kind: 'quiet' });
}

/**
 * Null once there is a project of the user's own, unless the address asks for it.
 * @param {import('../runs.js').Page} page
 * @param {{name: string}[]} projects
 */
export async function loadTour(page, projects) {
  const examples = projects.filter(({ name }) => EXAMPLES.includes(name));
  if (!page.state.tour && examples.length < projects.length) return null;
  const lists = await Promise.all(examples.map(({ name }) => get('/runs', { project: name, sort: 'id' }, page.signal)));
  /** @type {RunSummary[]} */
  const rows = lists.flatMap((list) => list.rows);
  const links = STOPS.flatMap(({ question, about, project, name, least, address }) => {
    const runs = rows.filter((run) => run.project === project && run.name.includes(name));
    if (runs.length < least) return [];
    return h('a', { class: 'card', href: address(runs) }, h('strong', null, question, icon('right')), about);
  });
  if (links.length < 2) return null; // one alone may be a project that only shares an example's name
  return [
    answer('Start with a question about the example runs, or drop a report of your own on this page.'),
    h('nav', { class: 'tour', 'aria-label': 'A tour of the examples' }, links),
  ];
}
