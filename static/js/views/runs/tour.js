/* Leads a newcomer to the pages that the example runs show best. */
import { get } from '../../api.js';
import { compareHref } from '../../components/compare-link.js';
import { icon } from '../../components/icons.js';
import { answer } from '../../components/layout.js';
import { h } from '../../dom.js';
import { href } from '../../url.js';

/** @import { RunSummary } from '../../types.js' */

/** The projects of examples/runs. */
const CLOVERLEAF = 'CloverLeaf';
const GROMACS = 'GROMACS loops';
const SENSORS = 'Sensors (OpenMP tuning)';
const DRIZZLE = 'Drizzle (why loops are slow)';
const EXAMPLES = [CLOVERLEAF, DRIZZLE, GROMACS, SENSORS, 'GROMACS on Arm'];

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
 * Null once there is a project of the user's own.
 * @param {import('../runs.js').Page} page
 * @param {{name: string}[]} projects
 */
export async function loadTour(page, projects) {
  if (!projects.every(({ name }) => EXAMPLES.includes(name))) return null;
  /** @type {{rows: RunSummary[]}} */
  const { rows } = await get('/runs', { sort: 'id' }, page.signal);
  const links = STOPS.flatMap(({ question, about, project, name, least, address }) => {
    const runs = rows.filter((run) => run.project === project && run.name.includes(name));
    if (runs.length < least) return [];
    return h('a', { class: 'card', href: address(runs) }, h('strong', null, question, icon('right')), about);
  });
  if (links.length < 2) return null; // one alone may be a project that only shares an example's name
  return [
    answer('These are example runs. Start with a question, or drop a report of your own on this page.'),
    h('nav', { class: 'tour', 'aria-label': 'A tour of the examples' }, links),
  ];
}
