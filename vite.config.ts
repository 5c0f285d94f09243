// `vite build` makes the static site in dist/app, and `vite build --ssr` the command line in dist/cli.
// Each has a build of the library.
// `--mode comparison` makes the page on which e2e/bench times the peers that the app does not ship.
import { svelte } from '@sveltejs/vite-plugin-svelte';
import { defineConfig, type Plugin, type UserConfig } from 'vite';
import { generateAssets } from './src/build/assets.ts';
import { notices } from './src/build/notices.ts';
import { CONTENT_POLICY } from './src/policy.ts';

const site: Plugin = {
  name: 'docstring-lab',
  buildStart: () => generateAssets(import.meta.dirname),
  transformIndexHtml: () => [
    {
      tag: 'meta',
      attrs: { 'http-equiv': 'Content-Security-Policy', content: CONTENT_POLICY },
      injectTo: 'head-prepend',
    },
  ],
};

/**
 * TensorFlow.js 4.22 starts its WASM threads from a function's text. A minifier drops that
 * function's check for an outer variable, which the threads lack. This can go with that trick.
 */
const keepWasmThreadsWorking = (): Plugin => ({
  name: 'tfjs-wasm-threads',
  transform: {
    filter: { id: /tfjs-backend-wasm-threaded-simd\.js$/ },
    handler: (code) => code.replace('typeof _scriptDir !== "undefined" && _scriptDir', 'false'),
  },
});

const app: UserConfig = {
  base: './',
  plugins: [svelte(), site, notices(true)],
  worker: { format: 'es', plugins: () => [keepWasmThreadsWorking(), notices(false)] },
  build: {
    outDir: 'dist/app',
    target: 'es2025',
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 2000,
    reportCompressedSize: false,
    rolldownOptions: {
      input: { index: 'index.html', library: 'src/library/browser.ts' },
      preserveEntrySignatures: 'exports-only',
      output: {
        entryFileNames: ({ name }) =>
          name === 'library' ? 'library.js' : 'assets/[name]-[hash].js',
      },
    },
  },
};

const commandLine: UserConfig = {
  publicDir: false,
  plugins: [notices(true)],
  ssr: { noExternal: true, external: ['playwright', 'webgpu'] },
  build: {
    outDir: 'dist/cli',
    target: 'node26',
    rolldownOptions: {
      input: {
        main: 'src/cli/main.ts',
        helper: 'src/cli/helper.ts',
        library: 'src/library/node.ts',
      },
      output: { chunkFileNames: '[name]-[hash].js' },
    },
  },
};

const comparison: UserConfig = {
  root: 'e2e/bench/page',
  worker: { format: 'es', plugins: () => [keepWasmThreadsWorking()] },
  build: {
    ...app.build,
    rolldownOptions: {},
    outDir: '../../../dist/comparison',
    emptyOutDir: true,
  },
};

export default defineConfig(({ isSsrBuild, mode }) => {
  if (isSsrBuild) return commandLine;
  return mode === 'comparison' ? comparison : app;
});
