/* Resizes a grid's name column: by its edge, or with Shift and the arrow keys on a heading. */

/** @import { Grid } from './grid.js' */

const KEY_STEP = 80;

/** @param {Grid<any>} grid */
export function allowResizing(grid) {
  const { head } = grid.viewport;
  const present = () => head.querySelector('.pinned')?.clientWidth ?? 0;
  /** @param {number} width */
  const save = (width) => grid.page.set({ name_width: Math.round(width) }, { replace: true });
  /** @param {Event} event */
  const onEdge = ({ target }) => target instanceof Element && target.matches('.grid-resizer');

  head.addEventListener('pointerdown', (start) => {
    if (!onEdge(start)) return;
    start.preventDefault();
    const before = present();
    /** @param {PointerEvent} event */
    const drag = (event) => grid.redraw(Math.max(1, before + event.clientX - start.clientX));
    const drop = () => {
      removeEventListener('pointermove', drag);
      if (present() !== before) save(present());
    };
    addEventListener('pointermove', drag);
    addEventListener('pointerup', drop, { once: true });
  });
  head.addEventListener('dblclick', (event) => onEdge(event) && save(0));
  head.addEventListener('keydown', (event) => {
    const step = { ArrowLeft: -KEY_STEP, ArrowRight: KEY_STEP }[event.key];
    if (!event.shiftKey || !step) return;
    event.preventDefault();
    save(present() + step);
  });
}
