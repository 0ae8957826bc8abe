/* What a dashboard without runs shows. */
import { send } from '../../api.js';
import { button, linkButton } from '../../components/controls.js';
import { emptyState } from '../../components/states.js';
import { h } from '../../dom.js';
import { plural } from '../../format.js';
import { href, reload } from '../../url.js';

/**
 * @param {import('../../types.js').Session} session
 * @param {number} trashed
 */
export function welcome(session, trashed) {
  const state = session.can_edit
    ? emptyState(
        'See where the time goes, and what changed',
        'Drop a MAQAO ONE View report here: its folder, an archive or a single page. Profiles from perf, Score-P, ' +
          'pprof and callgrind work too, as does any table of names and times.',
        linkButton('Import a report', href('import'), { kind: 'primary', icon: 'upload' }),
        button('Load example runs', () => send('POST', '/examples').then(reload)),
        trashed > 0 &&
          linkButton(`${plural(trashed, 'run')} in the trash`, href('runs', { trash: true }), { kind: 'quiet' }),
      )
    : emptyState('No runs yet', 'This link can view runs but not add them. Ask whoever shared it to import a report.');
  state.prepend(h('img', { src: 'icon.svg', alt: '', width: 44, height: 44 }));
  return h('div', { class: 'page fill' }, state);
}
