// The help, the man page and the completion, held against one another.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { BINARY, ROOT, loopscope } from './harness.js';

const overview = await loopscope(['--help']);
const commands = [.../Commands:\n([^]*?)\n\n/.exec(overview.stdout)[1].matchAll(/^ {2}(\w+)/gm)].map((found) => found[1]);
const manual = fs.readFileSync(path.join(ROOT, 'packaging/loopscope.1'), 'utf8').replaceAll('\\-', '-');

test('--version, --help and mistakes', async () => {
  const version = /AC_INIT\(\[loopscope\], \[(.*?)\]/.exec(fs.readFileSync(path.join(ROOT, 'configure.ac'), 'utf8'))[1];
  assert.equal((await loopscope(['--version'])).stdout, `loopscope ${version}\n`);
  assert.deepEqual([overview.status, commands.includes('serve')], [0, true]);
  for (const args of [[], ['serv'], ['list', '--nothing']]) {
    const result = await loopscope(args);
    assert.deepEqual([result.status, result.stdout], [2, '']);
    assert.match(result.stderr, /--help/);
  }
});

for (const command of commands) {
  test(`${command} has help with examples, and the man page has its options`, async () => {
    const help = await loopscope([command, '--help']);
    assert.deepEqual([help.status, help.stderr], [0, '']);
    assert.match(help.stdout, new RegExp(`Examples:\n[^]*loopscope ${command}`));
    const section = manual.split(/^\.S[SH] /m).find((text) => new RegExp(`^"?${command}\\b`).test(text));
    const options = [...help.stdout.matchAll(/^ {2}(?:-\w, )?(--[\w-]+)/gm)].map((found) => found[1]);
    assert.deepEqual(options.filter((option) => !section?.includes(option)), ['--data', '--help']);
  });
}

test('bash completes commands and options', () => {
  const script = `. packaging/loopscope.bash; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
    _loopscope "$1" "\${COMP_WORDS[-1]}" "\${COMP_WORDS[-2]}"; echo "\${COMPREPLY[*]}"`;
  const complete = (...words) => execFileSync('bash', ['-c', script, '-', BINARY, ...words], { cwd: ROOT }).toString().trim();
  assert.equal(complete('se'), 'serve');
  assert.equal(complete('serve', '--tls'), '--tls-cert --tls-key');
  assert.equal(complete('tokens', 'v'), 'view');
  assert.equal(complete('import', 'some'), '');
});
