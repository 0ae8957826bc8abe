import js from '@eslint/js';
import globals from 'globals';

const MARKUP_SINKS = ['innerHTML', 'outerHTML', 'insertAdjacentHTML'].map((property) => ({
  property,
  message: 'Build elements with dom.js, which only ever writes text.',
}));

// server/http/bundles.c joins the modules line by line.
const UNJOINABLE = [
  'ImportDefaultSpecifier, ImportNamespaceSpecifier, ImportDeclaration[specifiers.length=0]',
  'ExportDefaultDeclaration, ExportAllDeclaration, ExportSpecifier',
  'ExportNamedDeclaration > VariableDeclaration:matches([kind!="const"], [declarations.length>1], [declarations.0.id.type!="Identifier"])',
  'AwaitExpression:not(:function *)',
].map((selector) => ({ selector, message: 'Use named imports, export single declarations, and await only in functions.' }));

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
    rules: { 'no-restricted-properties': ['error', ...MARKUP_SINKS], 'no-restricted-syntax': ['error', ...UNJOINABLE] },
  },
  { ignores: ['static/**'], languageOptions: { globals: globals.node } },
  // These pass functions to the page.
  { files: ['tests/browser/**', 'tests/bench/**'], languageOptions: { globals: globals.browser } },
];
