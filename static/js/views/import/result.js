/* What came of an import. */
import { ApiError, get } from '../../api.js';
import { compareHref } from '../../components/compare-link.js';
import { linkButton } from '../../components/controls.js';
import { answer, card, notice, spacer, strong, toolbar } from '../../components/layout.js';
import { errorText } from '../../components/states.js';
import { h } from '../../dom.js';
import { count, plural } from '../../format.js';
import { href } from '../../url.js';

/** @import { List, RunSummary } from '../../types.js' */

/** @typedef {{path: string, message: string}} Failure */
/** @typedef {{id: number, name: string, report: number, already_stored: boolean}} ImportedRun */

const LISTED_RUNS = 24;

/** @param {Failure[]} failures */
const failureNotices = (failures) =>
  failures.map(({ path, message }) => notice(message.includes(path) ? message : `${path}: ${message}`, 'error'));

/**
 * Where to go on to. Only the stored runs tell which are repeats, and which differ in threads.
 * @param {ImportedRun[]} runs
 * @param {number} most that can be compared
 */
async function nextSteps(runs, most) {
  const primary = /** @type {const} */ ({ kind: 'primary', icon: 'right' });
  if (runs.length === 1) return linkButton('Open the run', href('overview', { run: runs[0].id }), primary);
  if (runs.length > most) return linkButton('See the runs', './', primary);
  const reports = [...new Set(runs.map((run) => run.report))];
  /** @type {List<RunSummary>[]} */
  const lists = await Promise.all(reports.map((report) => get('/runs', { report, sort: 'id' })));
  const stored = lists.flatMap((list) => list.rows);
  const scales = reports.length === 1 && new Set(stored.map((run) => run.threads)).size > 1;
  return [
    scales && linkButton('Scaling', href('scaling', { report: reports[0] })),
    linkButton(`Compare the ${count(runs.length)} runs`, compareHref(stored), primary),
  ];
}

/**
 * @param {{runs: ImportedRun[], warnings: string[], failures?: Failure[]}} reply
 * @param {import('../../types.js').Session} session
 */
export async function importResult({ runs, warnings, failures = [] }, session) {
  const several = runs.length > 1;
  const what = strong(several ? plural(runs.length, 'run') : runs[0].name);
  const again = runs.every((run) => run.already_stored);
  const sentence = answer(
    again ? [what, several ? ' were' : ' was', ' here already: no second copy was made.'] : ['Imported ', what, '.'],
    failures.length > 0 && ` ${plural(failures.length, 'other report')} could not be read.`,
  );
  const next = await nextSteps(runs, session.limits.runs_per_comparison);
  const links = runs.slice(0, LISTED_RUNS).map((run) => h('a', { href: href('overview', { run: run.id }) }, run.name));
  return card(
    {},
    toolbar(sentence, spacer(), next),
    several &&
      h(
        'p',
        { class: 'imported-runs' },
        links,
        runs.length > LISTED_RUNS && `and ${count(runs.length - LISTED_RUNS)} more`,
      ),
    failureNotices(failures),
    warnings.map((warning) => notice(warning, 'warning')),
  );
}

/** @param {unknown} error */
export function importFailure(error) {
  const answered = !(error instanceof ApiError) || error.status > 0;
  const advice = 'Send it again: the same content is never stored twice.';
  return card(
    { title: answered ? 'Nothing was imported' : 'The upload was cut off' },
    notice(answered ? errorText(error) : `${errorText(error)} ${advice}`, 'error'),
  );
}
