import js from '@eslint/js';
import svelte from 'eslint-plugin-svelte';
import { defineConfig, globalIgnores } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

const TESTS = ['**/*.test.ts', '**/testing/**', 'e2e/**', '*.config.*', '**/*.js'];

/** Imports point one way: a folder may use its own layer and those below it. */
const LAYERS = [
  ['library'],
  ['ui', 'cli', 'build'],
  ['workers'],
  ['api'],
  ['bench', 'map', 'writing'],
  ['doctor'],
  ['training'],
  ['conventions', 'decoding', 'metrics', 'storage'],
  ['model', 'data'],
  ['engine', 'python'],
  ['platform'],
];

const layerRules = LAYERS.flatMap((folders, index) =>
  folders.map((folder) => {
    const above = LAYERS.slice(0, index).flat();
    const patterns = [
      above.length > 0 && {
        regex: `^(\\.\\./)+(src/)?(${above.join('|')})/`,
        message: 'Imports point one way: see docs/architecture.md.',
      },
      !['cli', 'build', 'platform'].includes(folder) && {
        regex: '^node:',
        message: 'Only the command line, the build and the platform use Node.',
      },
    ];
    return {
      files: [folder === 'workers' ? 'workers/**' : `src/${folder}/**`],
      ignores: TESTS,
      rules: {
        'no-restricted-imports': ['error', { patterns: patterns.filter(Boolean) }],
        'no-restricted-globals': ['ui', 'cli'].includes(folder)
          ? 'off'
          : ['error', 'document', 'window', 'localStorage'],
      },
    };
  }),
);

export default defineConfig(
  globalIgnores(['dist', 'public', '.venv', 'test-results', 'blob-report', 'runs']),
  js.configs.recommended,
  typescript.configs.strictTypeChecked,
  svelte.configs.recommended,
  {
    languageOptions: {
      globals: { ...globals.browser, ...globals.node },
      parserOptions: { projectService: true, extraFileExtensions: ['.svelte'] },
    },
    rules: {
      '@typescript-eslint/restrict-template-expressions': [
        'error',
        { allowNumber: true, allowBoolean: true, allowNullish: true },
      ],
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
      '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_' }],
    },
  },
  {
    files: ['**/*.svelte', '**/*.svelte.ts'],
    languageOptions: { parserOptions: { parser: typescript.parser } },
  },
  // svelte-check holds components to their types, and tests have none.
  { files: [...TESTS, '**/*.svelte'], extends: [typescript.configs.disableTypeChecked] },
  layerRules,
);
