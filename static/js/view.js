/* The contract between the shell and a view, which is the module views/NAME.js. */

/** @import { Params, State } from './url.js' */
/** @import { Metric, Run, Session } from './types.js' */

/**
 * What a view's `render` is given.
 * @template {Params} [P=Params]
 * @typedef {object} Page
 * @property {State<P>} state the view's parameters, always as the URL has them now
 * @property {(changes: Partial<State<P>>, options?: {replace?: boolean}) => void} set changes the URL
 * @property {(changes: Partial<State<P>>) => string} href a link that makes `changes` to this page's URL, as it is when followed
 * @property {() => void} reload renders the view again, after an edit
 * @property {AbortSignal} signal aborted when this rendering is replaced
 * @property {Session} session
 * @property {Map<string, Metric>} metrics the catalogue, by key
 */

/**
 * @template {Params} [P=Params]
 * @typedef {Page<P> & {run: Run}} RunPage what a view of one run is given
 */

/**
 * @typedef {object} Rendered
 * @property {HTMLElement} element a `.page`
 * @property {string} [title] for the browser's tab
 * @property {(changed: Set<string>) => unknown} [update] called when only live parameters have changed
 */

/**
 * @typedef {object} View
 * @property {Params} [params]
 * @property {string[]} [styles] stylesheets, as in "css/runs.css"
 * @property {(page: any) => Rendered | Promise<Rendered>} render
 */

/** @type {(run: Run) => boolean} */
const always = () => true;

/** @param {Run} run */
const hasPotential = ({ metrics, threads, loop_count: loops }) =>
  metrics.loops.some((key) => key.startsWith('speedup_') && key !== 'speedup_balanced') || (loops > 0 && threads !== 1);

/** @param {Run} run */
export const hasCallTree = ({ stacks }) => stacks === 'source' || stacks === 'symbols';

/**
 * Whether Functions opens with source functions. A report's symbols have figures that its call chains lack.
 * @param {Run} run
 */
export const listsSource = ({ stacks, loop_count: loops }) => stacks === 'source' || stacks === 'inlining' || Boolean(stacks && !loops);

/**
 * Every view. Those `ofRun` take `run=ID` and stand under its header, with a tab where `tab` finds something to show.
 * @type {Map<string, {label: string, ofRun?: boolean, tab?: (run: Run) => boolean}>}
 */
export const VIEWS = new Map([
  ['runs', { label: 'Runs' }],
  ['import', { label: 'Import' }],
  ['overview', { label: 'Overview', ofRun: true, tab: always }],
  ['functions', { label: 'Functions', ofRun: true, tab: always }],
  ['calls', { label: 'Calls', ofRun: true, tab: hasCallTree }],
  ['loops', { label: 'Loops', ofRun: true, tab: (run) => run.loop_count > 0 }],
  ['modules', { label: 'Modules', ofRun: true, tab: (run) => run.has_modules }],
  ['threads', { label: 'Threads', ofRun: true, tab: (run) => (run.threads ? run.threads > 1 : !run.stacks) }],
  ['whatif', { label: 'What if', ofRun: true, tab: hasPotential }],
  ['row', { label: 'Details', ofRun: true }],
  ['compare', { label: 'Compare' }],
  ['scaling', { label: 'Scaling' }],
  ['history', { label: 'History' }],
  ['search', { label: 'Search' }],
]);
