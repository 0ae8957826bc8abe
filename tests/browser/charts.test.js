import assert from 'node:assert/strict';
import fs from 'node:fs/promises';
import { test } from 'node:test';
import { openPage, queryOf, savedSvg, screenshot, startServer } from './harness.js';

const axis = { label: 'Time', unit: 's' };
const bar = (label, value) => ({ label, value, href: `./?view=runs&q=${label}` });
const threads = Array.from({ length: 4096 }, (_, index) => ({ label: String(index) }));
const points = [1, 2, 4, 8].map((x) => ({ x, y: x === 4 ? null : x * 0.9 }));

/** For each chart: its module, its options, and what its tooltip says of the last target. */
const CHARTS = {
  barChart: ['bars', { axis, bars: [bar('gain', -2), bar('absent', null), bar('<b>loss', 3)] }, /^<b>lossTime3.00/],
  stackedBarChart: ['bars', { axis, bars: [{ label: 'rank', parts: [bar('MPI', 1), bar('IO', 2)] }] }, /IO in rank/],
  shareBar: ['bars', { axis, parts: [bar('MPI', 1), bar('IO', 2), bar('none', 0)] }, /^IOTime2.00/],
  waterfallChart: [
    'bars',
    { axis, start: bar('old', 9), steps: [bar('f', -4), bar('g', 1)], end: bar('new', 6) },
    /new/,
  ],
  lineChart: [
    'lines',
    {
      x: { label: 'Threads', log: true },
      y: { label: 'Speedup', unit: '×', log: true },
      series: [
        { label: 'measured', points },
        { label: 'ideal', ideal: true, points: [1, 8].map((x) => ({ x, y: x })) },
      ],
      markers: [{ x: 2, label: 'one socket' }],
    },
    /measuredThreads8Speedup7.20×/,
  ],
  columnChart: [
    'columns',
    { axis, columnsLabel: 'Thread', columns: threads.map((column, i) => ({ ...column, value: i === 4095 ? 9 : 1 })) },
    /^4095Time9.00/,
  ],
  heatGrid: [
    'columns',
    {
      axis,
      columnsLabel: 'Thread',
      columns: threads,
      marked: 4095,
      rows: [{ label: 'solve', values: threads.map((_, index) => (index === 4095 ? 9 : 1)) }],
    },
    /^solveThread4095Time9.00/,
  ],
};

function draw(page, name, options = CHARTS[name][1]) {
  return page.evaluate(
    async ([file, maker, given]) => {
      const module = await import(`./js/charts/${file}.js`);
      document.querySelector('main').replaceChildren(module[maker]({ label: 'A chart', ...given }));
      await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
    },
    [CHARTS[name][0], name, options],
  );
}

test('charts', async (t) => {
  const server = await startServer(t);
  const page = await openPage(t, server.url);
  const picture = page.getByRole('img', { name: 'A chart' });

  for (const [name, [, , lastTip]] of Object.entries(CHARTS)) {
    await t.test(`${name} stays small and gives its values from the keyboard`, async () => {
      await draw(page, name);
      await picture.press('End');
      assert.match(await page.locator('.chart-tip').textContent(), lastTip);
      assert.doesNotMatch(await picture.innerHTML(), /NaN|Infinity|undefined/);
      assert.ok((await picture.locator('*').count()) < 600);
      await screenshot(page, name);
    });
  }

  await t.test('no data draws no nonsense', async () => {
    const nothing = { axis, x: { log: true }, y: {}, bars: [], parts: [], series: [], columns: [], rows: [] };
    for (const name of Object.keys(CHARTS).filter((key) => key !== 'waterfallChart')) {
      await draw(page, name, nothing);
      assert.doesNotMatch(await picture.innerHTML(), /NaN|Infinity|undefined/, name);
    }
  });

  await t.test('a chart follows its container', async () => {
    await draw(page, 'shareBar');
    await page.setViewportSize({ width: 600, height: 800 });
    await page.waitForFunction(() => Math.abs(document.querySelector('.chart > svg > g').getBBox().width - 600) < 3);
  });

  await t.test('a saved chart holds its own colours', async () => {
    await draw(page, 'barChart');
    const [download] = await Promise.all([
      page.waitForEvent('download'),
      page.getByRole('button', { name: /SVG/ }).click(),
    ]);
    const text = await fs.readFile(await download.path(), 'utf8');
    assert.equal(download.suggestedFilename(), 'a-chart.svg');
    assert.match(text, /^<svg xmlns=.*fill="rgb\(.*&lt;b&gt;loss/);
    assert.match(text, /Time \(s\)/);
    assert.doesNotMatch(text, /var\(|class=|href=/);
  });

  await t.test('a saved chart has whole labels, all within the picture', async () => {
    const long = (name) => `${name}_${'of_a_rather_long_name_'.repeat(6)}end`;
    const [first, second] = [long('first'), long('second')];
    const bars = [bar(first, 99), { ...bar('second(…)', 1), title: second }];
    const cases = {
      barChart: { axis, bars },
      shareBar: { axis, parts: bars, legend: [] },
      heatGrid: { axis, columns: threads.slice(0, 2), rows: bars.map((row) => ({ ...row, values: [1, 2] })) },
      lineChart: { ...CHARTS.lineChart[1], markers: [first, second].map((label, at) => ({ x: 2 + at, label })) },
    };
    for (const [name, options] of Object.entries(cases)) {
      await draw(page, name, options);
      const text = await savedSvg(page);
      assert.ok(text.includes(`>${first}`) && text.includes(`>${second}`) && !text.includes('…'), name);
      const isInside = await page.evaluate((source) => {
        const saved = document.body.appendChild(new DOMParser().parseFromString(source, 'image/svg+xml').firstChild);
        const { x, y, width, height } = saved.getBBox();
        saved.remove();
        return !x && !y && width === saved.width.baseVal.value && height === saved.height.baseVal.value;
      }, text);
      assert.ok(isInside, name);
    }
  });

  await t.test('Enter follows the link of the present target', async () => {
    await draw(page, 'barChart');
    await picture.press('ArrowDown');
    await picture.press('Enter');
    assert.equal(queryOf(page).q, 'gain');
  });
});
