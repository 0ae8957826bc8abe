/* What came of an import. */
import { ApiError, get } from '../../api.js';
import { compareHref } from '../../components/compare-link.js';
import { linkButton } from '../../components/controls.js';
import { answer, card, notice, spacer, strong, toolbar } from '../../components/layout.js';
import { errorText } from '../../components/states.js';
import { fill, h } from '../../dom.js';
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
 * Becomes a link if the runs are one report's and differ in threads.
 * @param {ImportedRun[]} runs
 */
function scalingLink(runs) {
  const [{ report }] = runs;
  const place = h('span');
  if (runs.length < 2 || runs.some((run) => run.report !== report)) return null;
  get('/runs', { report }).then((/** @type {List<RunSummary>} */ { rows }) => {
    if (new Set(rows.map((run) => run.threads)).size > 1)
      fill(place, linkButton('Scaling', href('scaling', { report })));
  });
  return place;
}

/**
 * @param {{runs: ImportedRun[], warnings: string[], failures?: Failure[]}} reply
 * @param {import('../../types.js').Session} session
 */
export function importResult({ runs, warnings, failures = [] }, session) {
  const overview = (/** @type {ImportedRun} */ run) => href('overview', { run: run.id });
  const several = runs.length > 1;
  const what = strong(several ? plural(runs.length, 'run') : runs[0].name);
  const again = runs.every((run) => run.already_stored);
  const sentence = answer(
    again ? [what, several ? ' were' : ' was', ' here already: no second copy was made.'] : ['Imported ', what, '.'],
    failures.length > 0 && ` ${plural(failures.length, 'other report')} could not be read.`,
  );
  const [label, address] = !several
    ? ['Open the run', overview(runs[0])]
    : runs.length > session.limits.runs_per_comparison
      ? ['See the runs', './']
      : [`Compare the ${count(runs.length)} runs`, compareHref(runs)];
  const links = runs.slice(0, LISTED_RUNS).map((run) => h('a', { href: overview(run) }, run.name));
  return card(
    {},
    toolbar(sentence, spacer(), scalingLink(runs), linkButton(label, address, { kind: 'primary', icon: 'right' })),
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
