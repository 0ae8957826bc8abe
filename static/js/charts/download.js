/* Saves a chart as an SVG file that needs no stylesheet, in the colours of the present theme. */
import { h, svg } from '../dom.js';

const PAINT = [
  'fill',
  'fill-opacity',
  'opacity',
  'stroke',
  'stroke-width',
  'stroke-dasharray',
  'stroke-linejoin',
  'font-family',
  'font-size',
  'font-weight',
];
const MARGIN = 12;

/**
 * @param {SVGSVGElement} picture
 * @param {string} label
 */
function standalone(picture, label) {
  const copy = /** @type {SVGSVGElement} */ (picture.cloneNode(true));
  const originals = picture.querySelectorAll('*');
  copy.querySelectorAll('*').forEach((shape, index) => {
    const style = getComputedStyle(originals[index]);
    if (shape.matches('.chart-cursor')) shape.remove();
    shape.removeAttribute('style');
    shape.removeAttribute('class');
    for (const property of PAINT) shape.setAttribute(property, style.getPropertyValue(property));
  });
  const size = { width: picture.clientWidth + 2 * MARGIN, height: picture.clientHeight + 2 * MARGIN };
  const surface = getComputedStyle(picture).getPropertyValue('--surface').trim();
  const content = svg('g', { transform: `translate(${MARGIN} ${MARGIN})` }, [...copy.children]);
  return svg('svg', size, svg('title', null, label), svg('rect', { ...size, fill: surface }), content);
}

/**
 * @param {SVGSVGElement} picture
 * @param {string} label
 */
export function downloadSvg(picture, label) {
  const text = new XMLSerializer().serializeToString(standalone(picture, label));
  const href = URL.createObjectURL(new Blob([text], { type: 'image/svg+xml' }));
  const name = label.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, '-');
  h('a', { href, download: `${name}.svg` }).click();
  setTimeout(() => URL.revokeObjectURL(href));
}
