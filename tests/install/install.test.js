// Builds and installs from a clone and from the tarball, removes the sources, and uses what was installed.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import test from 'node:test';
import { ROOT, exchange, startServer, temporaryFolder } from '../http/harness.js';

const MAKE = `make -s -j${os.cpus().length}`;
const shell = (cwd, script, ...args) =>
  execFileSync('bash', ['-euo', 'pipefail', '-c', script, '-', ...args], { cwd, encoding: 'utf8', stdio: 'pipe' });

async function assertWorks(t, prefix) {
  const binary = path.join(prefix, 'bin/loopscope');
  const server = await startServer(t, { binary, args: ['--examples'] });
  assert.ok((await server.get('/runs')).total > 0);
  assert.match((await exchange(server.url)).text, /<title>/);
  assert.match(fs.readFileSync(path.join(prefix, 'lib/systemd/system/loopscope.service'), 'utf8'),
    new RegExp(`^ExecStart=${binary} serve`, 'm'));
  for (const file of ['man/man1/loopscope.1', 'bash-completion/completions/loopscope', 'doc/loopscope/LICENSE']) {
    assert.ok(fs.statSync(path.join(prefix, 'share', file)).size > 0, file);
  }
}

test('a library that is too old is named, before anything is installed or built', () => {
  const folder = temporaryFolder();
  fs.writeFileSync(path.join(folder, 'sqlite3.pc'), 'Name: SQLite\nDescription: as on RHEL 9\nVersion: 3.34.1\n');
  assert.throws(() => shell(ROOT, 'PKG_CONFIG_PATH="$1" ./bootstrap build', folder),
    { stderr: /^bootstrap: sqlite3 3\.34\.1 is too old: loopscope needs 3\.37 or later\.\n.*portable/m });
});

const tarballs = temporaryFolder();

test('installed from a clone, it serves with the clone gone', async (t) => {
  const [clone, prefix] = [temporaryFolder(), temporaryFolder()];
  shell(ROOT, 'git ls-files -z | tar -c --null -T - | tar -x -C "$1"', clone);
  shell(clone, `CONFIGURE_FLAGS="--prefix=$1 CFLAGS=-O0" ./bootstrap build
    ${MAKE} -C build install dist && mv build/*.tar.gz "$2"`, prefix, tarballs);
  fs.rmSync(clone, { recursive: true });
  await assertWorks(t, prefix);
});

test('installed from the tarball, without binary analysis, it serves with the sources gone', async (t) => {
  const [sources, prefix] = [temporaryFolder(), temporaryFolder()];
  shell(sources, `tar -xf "$2"/*.tar.gz --strip-components=1
    ./configure --prefix="$1" --without-binary-analysis --enable-werror CFLAGS=-O0 && ${MAKE} install`, prefix, tarballs);
  fs.rmSync(sources, { recursive: true });
  await assertWorks(t, prefix);
});
