/* The column picker and the CSV link, for a view's toolbar. */
import { apiUrl } from '../api.js';
import { button, checkbox, linkButton } from '../components/controls.js';
import { popover } from '../components/popover.js';
import { h } from '../dom.js';
import { saved } from '../url.js';

/** @import { Grid } from './grid.js' */

/** @param {Grid<any>} grid */
export function columnPicker(grid) {
  const content = () => {
    const picked = new Set(grid.shownColumns.map((column) => column.key));
    const choices = new Map(grid.spec.columns.slice(1).map((column) => [column.key, column]));
    const ticks = [...choices].map(([key, column]) => {
      /** @param {boolean} on */
      const pick = (on) => {
        picked[on ? 'add' : 'delete'](key);
        grid.page.set({ columns: [...picked] });
      };
      return checkbox(column.pickerLabel ?? column.label, picked.has(key), pick, column.help);
    });
    return [
      h('div', { class: ticks.length > 12 ? 'grid-picker long' : 'grid-picker' }, ticks),
      button('Show all', () => grid.page.set({ columns: [...choices.keys()] }), { kind: 'quiet' }),
      button('Back to the default', () => grid.page.set({ columns: [] }), { kind: 'quiet' }),
    ];
  };
  return popover('Columns', content, { icon: 'columns' });
}

/**
 * Every row of the view, in its order and with its columns.
 * @param {Grid<any>} grid
 */
export function csvLink(grid) {
  if (saved) return null;
  const link = linkButton('CSV', '', { icon: 'download', download: true, title: 'Download these rows and columns' });
  const aim = () => {
    const columns = new Set(grid.shownColumns.flatMap((column) => column.csv ?? column.key));
    link.href = apiUrl(grid.spec.path, { ...grid.pages.query, format: 'csv', columns: [...columns] });
  };
  grid.element.addEventListener('redrawn', aim);
  aim();
  return link;
}
