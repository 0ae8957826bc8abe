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
 * @param {HTMLElement} figure
 * @param {SVGGElement} content
 * @param {string} label
 */
function standalone(figure, content, label) {
  // Styles and sizes are known only for what is in the document.
  const stage = figure.appendChild(svg('svg', { class: 'saving' }, content));
  const shapes = [...content.querySelectorAll(':not(g, title)')];
  const paints = shapes.map((shape) => {
    const style = getComputedStyle(shape);
    return PAINT.map((property) => [property, style.getPropertyValue(property)]);
  });
  const ink = content.getBBox();
  stage.remove();
  shapes.forEach((shape, index) => {
    shape.removeAttribute('style');
    shape.removeAttribute('class');
    for (const [property, value] of paints[index]) shape.setAttribute(property, value);
  });
  const size = { width: Math.ceil(ink.width) + 2 * MARGIN, height: Math.ceil(ink.height) + 2 * MARGIN };
  const surface = getComputedStyle(figure).getPropertyValue('--surface').trim();
  content.setAttribute('transform', `translate(${Math.round(MARGIN - ink.x)} ${Math.round(MARGIN - ink.y)})`);
  return svg('svg', size, svg('title', null, label), svg('rect', { ...size, fill: surface }), content);
}

/**
 * @param {HTMLElement} figure the chart, whose styles apply
 * @param {SVGGElement} content
 * @param {string} label
 */
export function downloadSvg(figure, content, label) {
  const text = new XMLSerializer().serializeToString(standalone(figure, content, label));
  const href = URL.createObjectURL(new Blob([text], { type: 'image/svg+xml' }));
  const name = label.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, '-');
  h('a', { href, download: `${name}.svg` }).click();
  setTimeout(() => URL.revokeObjectURL(href));
}
