/* Users' corrections to the pairing: joining rows, splitting one, and undoing either. */
import { get, send } from '../../api.js';
import { button } from '../../components/controls.js';
import { popover } from '../../components/popover.js';
import { toast } from '../../components/toast.js';
import { h } from '../../dom.js';
import { count } from '../../format.js';
import { queryString, reload } from '../../url.js';
import { NO_ROWS, comparisonQuery } from './state.js';

/** @import { Comparison, Page } from './types.js' */

/** @typedef {{id: number, project: string, by: string, action: string, label: string}} Correction */

/** @param {Comparison} comparison */
const takesCorrections = ({ by, pairing }) => pairing === 'source' && (by === 'function' || by === 'loop');

/** @type {(page: Page, comparison: Comparison) => boolean} */
export const canCorrect = (page, comparison) => page.session.can_edit && takesCorrections(comparison);

/** The pages, by their signals, from which a correction was sent. A second click must not send another. */
const corrected = new WeakSet();

/** @type {WeakSet<Correction>} */
const undone = new WeakSet();

/**
 * Sends once for each `token`, unless that fails. Resolves to null for the others.
 * @template {object} T
 * @param {WeakSet<T>} sent
 * @param {T} token
 * @param {Parameters<typeof send>} request
 */
async function sendOnce(sent, token, ...request) {
  if (sent.has(token)) return null;
  sent.add(token);
  return send(...request).catch((error) => {
    sent.delete(token);
    throw error;
  });
}

/** @param {Correction} correction */
async function undo(correction) {
  await sendOnce(undone, correction, 'DELETE', `/compare/joins/${correction.id}`);
  reload();
}

/**
 * Saves a join or a split and shows the table, since the rows' keys may have changed.
 * @param {Page} page
 * @param {{action: 'join' | 'split', rows: string[], members?: string[]}} change
 */
export async function correct(page, change) {
  const query = comparisonQuery(page);
  /** @type {Correction | null} */
  const saved = await sendOnce(corrected, page.signal, 'POST', `/compare/joins${queryString(query)}`, change);
  if (!saved) return;
  page.set({ ...NO_ROWS, by: query.by }, { replace: true });
  page.reload();
  const done = change.action === 'join' ? 'Joined' : 'Split';
  toast(`${done}, for every comparison in ${saved.project}.`, { label: 'Undo', run: () => undo(saved) });
}

/**
 * The saved joins and splits that bear on this comparison.
 * @param {Page} page
 * @param {Comparison} comparison
 */
export function correctionsMenu(page, comparison) {
  /** @param {Correction} correction */
  const line = (correction) =>
    h(
      'div',
      { class: 'correction' },
      h('span', { class: 'muted' }, correction.action === 'join' ? 'Joined' : 'Split'),
      h(
        'span',
        { class: 'clip spacer', title: `${correction.label}\nProject: ${correction.project}` },
        correction.label,
      ),
      page.session.can_edit && button('Undo', () => undo(correction), { kind: 'quiet', icon: 'restore' }),
    );
  const content = async () => {
    /** @type {{rows: Correction[]}} */
    const { rows } = await get('/compare/joins', { runs: page.state.runs, limit: 1000 });
    return rows.filter(({ by }) => by === comparison.by).map(line);
  };
  const label = `Joins and splits (${count(comparison.join_count)})`;
  return (
    takesCorrections(comparison) &&
    comparison.join_count > 0 &&
    popover(label, content, { kind: 'quiet', icon: 'down' })
  );
}

/**
 * What to do with the ticked rows.
 * @param {Page} page
 */
export function joinControls(page) {
  const { ticked: rows } = page.state;
  return [
    rows.length === 1 && h('span', { class: 'muted' }, 'Tick the row to join it with.'),
    rows.length > 1 &&
      button(`Join ${count(rows.length)} rows`, () => correct(page, { action: 'join', rows }), { kind: 'primary' }),
    rows.length > 0 &&
      button('Untick all', () => page.set({ ticked: [] }), { kind: 'quiet', icon: 'close', iconOnly: true }),
  ];
}
