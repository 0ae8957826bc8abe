// Runs the named cases, or all, and prints a Markdown table. docs/performance.md has the method.
import os from 'node:os';
import { printHeader, warmClient } from './measure.js';

const CASES = ['pages', 'wide', 'import', 'formats', 'experiment', 'browser', 'archive', 'growth', 'ranks', 'fixes', 'calls', 'recording', 'evidence'];

const chosen = process.argv.length > 2 ? process.argv.slice(2) : CASES;
const unknown = chosen.find((name) => !CASES.includes(name));
if (unknown) {
  console.error(`There is no case "${unknown}". Choose from: ${CASES.join(', ')}.`);
  process.exit(2);
}
console.log(`${os.cpus()[0].model}, ${os.cpus().length} cores, ${Math.round(os.totalmem() / 2 ** 30)} GB\n`);
await warmClient();
printHeader();
for (const name of chosen) await (await import(`./cases/${name}.js`)).default();
