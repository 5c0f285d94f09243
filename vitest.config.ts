// One suite, run on every backend. A file's suffix says what it needs: `.device` any backend, `.gpu`
// WebGPU, `.f16` an adapter with half precision, which SwiftShader is not, and `.parity` Python's records.
import { playwright } from '@vitest/browser-playwright';
import { defineConfig } from 'vitest/config';
import { launchOptions } from './src/cli/browser.ts';

const files = (...suffixes) => suffixes.map((suffix) => `src/**/*.${suffix}.test.ts`);
const project = (name, test) => ({ extends: true, test: { name, ...test } });
const on = (provide) => ({ provide, setupFiles: ['src/engine/testing/openTestDevice.ts'] });
const [wasm, dawn] = [on({ backend: 'wasm' }), on({ backend: 'webgpu', onDawn: true })];
const parity = { include: ['e2e/reference/*.parity.test.ts'], testTimeout: 900_000 };

export default defineConfig({
  optimizeDeps: {
    include: [
      '@tensorflow/tfjs',
      'idb-keyval',
      '@tensorflow/tfjs-backend-webgpu',
      '@xenova/transformers',
      'web-tree-sitter',
    ],
  },
  test: {
    testTimeout: 240_000,
    hookTimeout: 60_000,
    setupFiles: ['src/testing/setPlatform.ts'],
    onConsoleLog: (line) => !/running TensorFlow.js in Node/.test(line),
    projects: [
      project('unit', { include: ['src/**/*.test.ts'], exclude: files('device', 'gpu', 'f16') }),
      project('wasm', { include: files('device'), ...wasm }),
      project('webgpu', {
        include: files('device', 'gpu'),
        // SwiftShader takes minutes to compile these models' kernels. The dawn project runs them.
        exclude: ['check', 'families', 'limits', 'lora', 'trainer', 'transformers'].map(
          (name) => `src/**/${name}.*.test.ts`,
        ),
        ...on({ backend: 'webgpu' }),
        browser: {
          enabled: true,
          headless: true,
          screenshotFailures: false,
          provider: playwright({ launchOptions: launchOptions() }),
          instances: [{ browser: 'chromium' }],
        },
      }),
      project('dawn', { include: files('device', 'gpu', 'f16'), ...dawn }),
      project('parity-wasm', { ...parity, ...wasm }),
      project('capacity', { ...parity, ...wasm, include: ['e2e/reference/capacity.wasm.test.ts'] }),
      project('full-size', { ...parity, ...dawn, include: ['e2e/reference/fullSize.test.ts'] }),
      project('parity-dawn', { ...parity, ...dawn }),
    ],
  },
});
