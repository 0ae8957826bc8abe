// The front end's pure modules, which need no browser.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { categoryColor } from '../../static/js/colors.js';
import * as format from '../../static/js/format.js';
import { shortName } from '../../static/js/names.js';
import { choice, list, number, queryString } from '../../static/js/url.js';

test('a name is folded only as far as it must be', () => {
  const name = 'double mesh::detail::Solver<float, 3>::relax<Jacobi>(Grid const&, int) const';
  assert.equal(shortName(name, 80), name);
  assert.equal(shortName('compress/flate.(*compressor).findMatch', 20), 'compress/flate.(*compressor).findMatch');
  assert.equal(shortName(name, 62), 'double mesh::detail::Solver<float, 3>::relax<Jacobi>(…) const');
  assert.equal(shortName(name, 50), 'double mesh::detail::Solver<…>::relax<…>(…) const');
  assert.equal(shortName(name, 45), 'mesh::detail::Solver<…>::relax<…>(…) const');
  assert.equal(shortName(name, 32), '…::Solver<…>::relax<…>(…) const');
  assert.equal(shortName(name, 5), '…::relax<…>(…) const');
});

test("folding keeps the function's own name, whatever its brackets", () => {
  const cases = {
    'bool geo::operator< <Point>(Point const&, Point const&)': '…::operator< <Point>(…)',
    'std::ostream& io::operator<<(std::ostream&, Grid<int> const&)': '…::operator<<(…)',
    'geo::Map<int>::operator()(int, int)': '…::operator()(…)',
    'operator new(unsigned long)': 'operator new(…)',
    'geo::Scalar::operator double(Tag)': '…::operator double(…)',
    '(anonymous namespace)::pack(float const (*) [3], int) [clone .cold]': '…::pack(…) [clone .cold]',
    'std::enable_if<((3)>(2)), int>::type pick<3>(int, int)': 'pick<3>(…)',
    'gmx::settle(gmx::ArrayRef<float const>, gmx::Arr...': '…::settle(…)',
    'void each<app::scale<float>(Field&)::{lambda(int)#1}>(Range)': 'each<…scale…>(…)',
    __advection_module_MOD_advect: '…advect',
    constructor: 'constructor',
  };
  for (const [name, short] of Object.entries(cases)) assert.equal(shortName(name, 8), short);
});

test('what is not a number is a dash, and a small figure is not zero', () => {
  for (const write of [format.fixed, format.figure, format.seconds, format.percent, format.ratio, format.signed])
    for (const value of [null, undefined, NaN, Infinity]) assert.equal(write(value), format.MISSING);
  assert.deepEqual(
    [0, -0, 0.001, 1234.5].map((value) => format.fixed(value)),
    ['0.00', '0.00', '<0.01', '1,234.50'],
  );
  assert.deepEqual([31.1, 1.17, 0.0421, 99.97].map(format.figure), ['31.1', '1.17', '0.042', '100']);
  assert.deepEqual(
    [1.17, -0.93, 0, -0.0001].map((value) => format.signed(value)),
    ['+1.17', '−0.93', '0', '≈0'],
  );
});

test('a parameter that makes no sense gives its default, and empty ones leave the URL', () => {
  assert.equal(number(2).parse('many'), 2);
  assert.equal(choice(['a', 'b']).parse('c'), 'a');
  assert.deepEqual(list().parse('1,,2'), ['1', '2']);
  assert.equal(
    queryString({ runs: ['1:2', 3], q: 'a&b', none: '', off: false, zero: 0 }),
    '?runs=1:2,3&q=a%26b&zero=0',
  );
});

test('no two categories share a colour', () => {
  const names = 'Application OpenMP TBB Math MPI System Pthread Memory String IO Others'.split(' ');
  assert.equal(new Set(names.map(categoryColor)).size, names.length);
});
