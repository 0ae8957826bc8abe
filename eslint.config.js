import js from '@eslint/js';
import globals from 'globals';

const MARKUP_SINKS = ['innerHTML', 'outerHTML', 'insertAdjacentHTML'].map((property) => ({
  property,
  message: 'Build elements with dom.js, which only ever writes text.',
}));

export default [
  { ignores: ['build*/', 'tests/fixtures/'] },
  js.configs.recommended,
  {
    rules: {
      eqeqeq: ['error', 'always', { null: 'ignore' }],
      'no-var': 'error',
      'prefer-const': 'error',
    },
  },
  {
    files: ['static/**/*.js'],
    languageOptions: { globals: globals.browser },
    rules: { 'no-restricted-properties': ['error', ...MARKUP_SINKS] },
  },
  { ignores: ['static/**'], languageOptions: { globals: globals.node } },
  // These pass functions to the page.
  { files: ['tests/browser/**', 'tests/bench/**'], languageOptions: { globals: globals.browser } },
];
