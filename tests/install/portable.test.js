// The portable tarball, made of the program under test.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import test from 'node:test';
import { BINARY, ROOT, exchange, fixturePath, launch, startServer, temporaryFolder } from '../http/harness.js';

const run = (program, ...args) => execFileSync(program, args, { encoding: 'utf8' });
const works = (...command) => spawnSync(command[0], command.slice(1)).status === 0;

/** A root that holds the unpacked tarball, a shell with its own libraries, and /tmp. */
const root = temporaryFolder();
const PLACE = '/some where; é';
const HOME = `${PLACE}/loopscope-0`;
const inRoot = ['unshare', '--map-root-user', `--root=${root}`];
const needsRoot = { skip: !works('unshare', '--map-root-user', 'true') };
const launcher = path.join(root, HOME, 'bin/loopscope');

const tarball = path.join(temporaryFolder(), `loopscope-0-${os.machine()}.tar.gz`);
run(path.join(ROOT, 'packaging/portable.sh'), BINARY, tarball);
for (const folder of [PLACE, 'tmp']) fs.mkdirSync(path.join(root, folder));
run('tar', '-xf', tarball, '-C', path.join(root, PLACE));
for (const file of ['/bin/sh', ...run('ldd', '/bin/sh').match(/\/\S+/g)]) run('install', '-D', file, path.join(root, file));

test('in an empty root it serves and imports, with no file but its own', needsRoot, async (t) => {
  const options = { wrapper: inRoot, binary: `${HOME}/bin/loopscope`, data: '/data', args: ['--examples', '--auth'] };
  const server = await startServer(t, { ...options, env: { TMPDIR: '/tmp' } });
  server.headers = { Authorization: `Bearer ${/To edit.*token=(\w+)/.exec(server.output.stdout)[1]}` };
  assert.match((await exchange(server.url, { headers: server.headers })).text, /<title>/);
  assert.ok((await server.get('/compare?runs=1,2')).total > 0);

  const [id] = await server.add('a.csv', Buffer.from('\ufeffName,Time (µs)\n_Z5solvev,1\nécrire,2\n', 'utf16le'));
  assert.deepEqual((await server.get(`/runs/${id}/functions`)).rows.map((row) => row.name), ['écrire', '_Z5solvev']);
  const archive = execFileSync('tar', ['-cJ', '--format=pax', '--transform=s/^/é/', '-C', fixturePath('experiment'), '2.12-serial']);
  assert.equal((await server.add('a.tar.xz', archive)).length, 1);
  fs.cpSync(fixturePath('oneview-html/2019'), path.join(root, 'pages'), { recursive: true });
  assert.match(run(...inRoot, options.binary, 'import', '--data', '/data', '--name', 'été', '/pages'), /Imported run \d+, été/);

  const mapped = fs.readFileSync(`/proc/${server.child.pid}/maps`, 'utf8').match(/ \/.*/g);
  assert.deepEqual(mapped.filter((file) => !file.includes(`${HOME}/lib/`) && !file.includes('/data/')), []);
  assert.equal(fs.readFileSync(`/proc/${server.child.pid}/comm`, 'utf8'), 'loopscope\n');
});

test('it runs through a link, whatever libraries the environment names', () => {
  const folder = temporaryFolder();
  fs.symlinkSync(launcher, path.join(folder, 'loopscope'));
  fs.writeFileSync(path.join(folder, 'libsqlite3.so.0'), 'not a library');
  const env = { PATH: `${folder}:${process.env.PATH}`, LD_LIBRARY_PATH: folder };
  assert.match(execFileSync('loopscope', ['--version'], { env, encoding: 'utf8' }), /^loopscope \d/);
});

test('a recorded program gets the environment as it was', { skip: !works('perf', 'record', '-e', 'cpu-clock', '-o', '-', 'true') }, async () => {
  const folder = temporaryFolder();
  const script = 'i=0; while [ $i -lt 100000 ]; do i=$((i + 1)); done; env >"$0"';
  for (const [index, env] of [{}, { LD_LIBRARY_PATH: '/opt/mpi/lib', LD_PRELOAD: 'libm.so.6', LOCPATH: '/opt/locale' }].entries()) {
    const [file, seen] = [`${folder}/${index}.json`, `${folder}/${index}.env`];
    const { status, stderr } = await launch([launcher, 'record', '-o', file, '--', 'sh', '-c', script, seen], { env }).finished;
    assert.equal(status, 0, stderr);
    assert.ok(JSON.parse(fs.readFileSync(file, 'utf8')).runs[0].functions.length > 0);
    const lines = fs.readFileSync(seen, 'utf8').split('\n');
    const ofInterest = (line) => /^(LD_|LOCPATH|LOOPSCOPE_OUTER)/.test(line) || line.includes(HOME);
    const given = Object.entries({ ...process.env, ...env }).map((pair) => pair.join('='));
    assert.deepEqual(lines.filter(ofInterest).sort(), given.filter(ofInterest).sort());
  }
});

test('every library comes with its licence', () => {
  const licences = path.join(root, HOME, 'share/doc/loopscope/licences');
  const listed = new Map(fs.readFileSync(`${licences}/README`, 'utf8').split('\n').map((line) => line.split('\t')));
  const libraries = fs.readdirSync(path.join(root, HOME, 'lib')).filter((name) => name !== 'program' && name !== 'locale');
  assert.ok(libraries.includes('libsqlite3.so.0'));
  for (const name of libraries) assert.match(fs.readFileSync(`${licences}/${listed.get(name)}.txt`, 'utf8'), /copyright/i, name);
  assert.ok(fs.existsSync(`${licences}/common-licenses/LGPL-2.1`));
});
