// Many runs side by side, as people do it without us. Each gives {ms, answer}: the 200 largest changes.
import { fileURLToPath } from 'node:url';
import { output } from '../measure.js';
import { findProgram } from './programs.js';

const python = findProgram('python') ?? findProgram('python3');

export async function hasPandas() {
  return Boolean(python) && output([python, '-c', 'import pandas']).then(() => true, () => false);
}

/** Starting Python and importing pandas are not counted. */
export async function pandasPivot(files) {
  return JSON.parse(await output([python, fileURLToPath(new URL('pivot.py', import.meta.url)), ...files]));
}

export async function sqlPivot(database, [baseline, ...others]) {
  const columns = [baseline, ...others].map((run) => `total(time_s) FILTER (WHERE run = ${run}) AS t${run}`);
  const lines = (await output(['sqlite3', '-bail', database], `.timer on
    SELECT max(${others.map((run) => `abs(t${run} - t${baseline})`)}) AS change, * FROM (
      SELECT name, module, ${columns} FROM functions WHERE run IN (${[baseline, ...others]}) GROUP BY name, module)
    ORDER BY change DESC LIMIT 200;\n`)).trim().split('\n');
  return { ms: 1000 * Number(/real (\S+)/.exec(lines.pop())[1]), answer: lines.map((line) => parseFloat(line)) };
}
