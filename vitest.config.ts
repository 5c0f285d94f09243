// One suite, run on every backend. A file's suffix says what it needs: `.device` any backend,
// `.gpu` WebGPU, and `.f16` an adapter with half precision, which SwiftShader is not.
import { playwright } from '@vitest/browser-playwright';
import { defineConfig } from 'vitest/config';
import { launchOptions } from './src/cli/browser.ts';

const files = (...suffixes) => suffixes.map((suffix) => `src/**/*.${suffix}.test.ts`);
const setupFiles = ['src/engine/testing/openTestDevice.ts'];
const project = (test) => ({ extends: true, test });

export default defineConfig({
  optimizeDeps: {
    include: [
      '@tensorflow/tfjs',
      '@tensorflow/tfjs-backend-wasm',
      '@tensorflow/tfjs-backend-webgpu',
      '@xenova/transformers',
      'fflate',
      'web-tree-sitter',
      'zod',
    ],
  },
  test: {
    testTimeout: 240_000,
    hookTimeout: 60_000,
    projects: [
      project({
        name: 'unit',
        include: ['src/**/*.test.ts'],
        exclude: files('device', 'gpu', 'f16'),
      }),
      project({ name: 'wasm', include: files('device'), setupFiles, provide: { backend: 'wasm' } }),
      project({
        name: 'webgpu',
        include: files('device', 'gpu'),
        setupFiles,
        provide: { backend: 'webgpu' },
        browser: {
          enabled: true,
          headless: true,
          screenshotFailures: false,
          provider: playwright({ launchOptions: launchOptions() }),
          instances: [{ browser: 'chromium' }],
        },
      }),
      project({
        name: 'dawn',
        include: files('device', 'gpu', 'f16'),
        setupFiles,
        provide: { backend: 'webgpu', nodeWebGpu: 'webgpu' },
      }),
    ],
  },
});
