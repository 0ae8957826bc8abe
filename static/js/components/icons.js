/* Line icons on a 16-unit square. */
import { svg } from '../dom.js';

const PATHS = {
  close: 'M4 4l8 8M12 4l-8 8',
  columns: 'M2 3h12v10H2zM6 3v10M10 3v10',
  compare: 'M2 5h11M10.5 2.5L13 5l-2.5 2.5M14 11H3M5.5 8.5L3 11l2.5 2.5',
  copy: 'M6 6h8v8H6zM10 6V2H2v8h4',
  down: 'M4 6l4 4 4-4',
  download: 'M8 2v8M4.5 7L8 10.5 11.5 7M2.5 13.5h11',
  edit: 'M2.5 13.5l.7-3.2L11 2.5 13.5 5l-7.8 7.8z',
  folder: 'M2 3.5h4l1.5 2H14V13H2z',
  history: 'M2 12l4-5 3 2.5L14 4',
  left: 'M10 4L6 8l4 4',
  link: 'M6 10l4-4M7 4.5l1.2-1.2a3.2 3.2 0 014.5 4.5L11.5 9M9 11.5l-1.2 1.2a3.2 3.2 0 01-4.5-4.5L4.5 7',
  more: 'M3 8h.5M7.75 8h.5M12.5 8h.5',
  restore: 'M3 3v3.5h3.5M3.2 6.5A5.2 5.2 0 113 9.5',
  right: 'M6 4l4 4-4 4',
  search: 'M11.5 7a4.5 4.5 0 11-9 0 4.5 4.5 0 019 0zM10.5 10.5L14 14',
  trash: 'M2.5 4.5h11M6 4.5v-2h4v2M4 4.5l.6 9h6.8l.6-9',
  upload: 'M8 10.5v-8M4.5 6L8 2.5 11.5 6M2.5 13.5h11',
  warning: 'M8 2l6.5 11.5h-13zM8 6.5v3M8 11.4v.1',
};

/** @typedef {keyof typeof PATHS} IconName */

/** @param {IconName} name */
export function icon(name) {
  return svg('svg', { class: 'icon', viewBox: '0 0 16 16', 'aria-hidden': true }, svg('path', { d: PATHS[name] }));
}
