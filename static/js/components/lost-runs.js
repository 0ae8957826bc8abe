/* Links outlive their runs. This names those that the address has lost, and offers the ways on. */
import { get } from '../api.js';
import { count } from '../format.js';
import { currentQuery, href, queryString } from '../url.js';
import { button, linkButton } from './controls.js';
import { restoreRuns } from './run-actions.js';

/** @import { RunSummary, Session } from '../types.js' */

const NAMED_RUNS = 5;

/** @param {string} text */
const idsIn = (text) => text.split(/[,:]/).filter((id) => /^[1-9]\d*$/.test(id));

/** History follows a function of one run: "RUN:KEY". */
const followedRun = ({ view, function: followed = '' } = currentQuery()) =>
  view === 'history' ? followed.split(':')[0] : '';

/**
 * The address without those runs and what refers to them, or null if it would show nothing.
 * @param {string[]} lost
 */
function addressWithout(lost) {
  const query = currentQuery();
  if (lost.includes(followedRun())) return `./${queryString({ ...query, function: null })}`;
  const { runs = '', threads, baseline, focus, sort = '' } = query;
  const stays = (/** @type {string} */ id) => !lost.includes(id);
  const columns = runs.split(',').map((column) => idsIn(column).filter(stays).join(':'));
  if (!columns.some(Boolean)) return null;
  const ids = idsIn(runs);
  const changes = {
    runs: columns.filter(Boolean),
    threads: threads?.split(',').filter((_, at) => stays(ids[at])),
    baseline: stays(baseline) ? baseline : null,
    focus: stays(focus) ? focus : null,
    sort: stays(sort.split(':')[1]) ? sort : null,
  };
  return `./${queryString({ ...query, ...changes })}`;
}

/** @param {string[]} names */
function listed(names) {
  const more = names.length > NAMED_RUNS ? [`${count(names.length - NAMED_RUNS)} more`] : [];
  return new Intl.ListFormat('en-GB').format([...names.slice(0, NAMED_RUNS), ...more]);
}

/** The words and buttons for an address that names deleted runs; null if it names none. */
export async function lostRuns() {
  const { run = '', runs = run } = currentQuery();
  const ids = [...new Set(idsIn(followedRun() || runs))];
  if (!ids.length) return null;
  /** @type {(trash: boolean) => Promise<RunSummary[]>} */
  const find = async (trash) => (await get('/runs', { ids, trash, limit: ids.length })).rows;
  /** @type {[RunSummary[], RunSummary[], Session]} */
  const [present, trashed, session] = await Promise.all([find(false), find(true), get('/session')]);
  const notIn = (/** @type {RunSummary[]} */ list) => (/** @type {string} */ id) => !list.some((each) => String(each.id) === id);
  const lost = ids.filter(notIn(present));
  const gone = lost.filter(notIn(trashed));
  const onward = addressWithout(lost);
  if (!lost.length || (!trashed.length && !onward)) return null;
  const them = (/** @type {unknown[]} */ list) => (list.length > 1 ? 'them' : 'it');
  const advice = [
    trashed.length && `${listed(trashed.map(({ name }) => `“${name}”`))} ${trashed.length > 1 ? 'are' : 'is'} in the trash.`,
    gone.length && `This server has no run ${listed(gone)}.`,
  ];
  const restore = () => restoreRuns(trashed.map(({ id }) => id));
  return {
    title: ids.length === 1 ? 'This run was deleted' : lost.length > 1 ? 'Some runs were deleted' : 'A run was deleted',
    advice: advice.filter(Boolean).join(' '),
    actions: [
      onward && linkButton(`Go on without ${them(lost)}`, onward, { kind: 'primary' }),
      trashed.length > 0 && session.can_edit && button(`Restore ${them(trashed)}`, restore),
      trashed.length > 0 && linkButton('Open the trash', href('runs', { trash: true })),
    ],
  };
}
