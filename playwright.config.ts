import { defineConfig } from 'playwright/test';
import { launchOptions } from './src/cli/browser.ts';

// Workers load this file again, and must find the same server.
const port = (process.env.LAB_TEST_PORT ??= String(20_000 + (process.pid % 10_000)));

export default defineConfig({
  timeout: 240_000,
  expect: { timeout: 60_000 },
  // Training takes every core, and a benchmark needs a quiet machine.
  workers: 1,
  fullyParallel: true,
  forbidOnly: true,
  reporter: 'list',
  use: {
    baseURL: `http://localhost:${port}/`,
    launchOptions: launchOptions(),
    actionTimeout: 60_000,
  },
  webServer: { command: `node dist/cli/main.js serve --port ${port}`, port: Number(port) },
  projects: [
    { name: 'app', testDir: 'e2e/app' },
    { name: 'extended', testDir: 'e2e/extended' },
    { name: 'shared-data', testDir: 'e2e/shared' },
    { name: 'install', testDir: 'e2e/install', timeout: 900_000 },
    { name: 'reference', testDir: 'e2e/reference', testMatch: '*.spec.ts', timeout: 900_000 },
    { name: 'speed', testDir: 'e2e/bench', testMatch: 'speed.spec.ts', timeout: 0 },
    { name: 'comparison', testDir: 'e2e/bench', testMatch: 'comparison.spec.ts', timeout: 0 },
    { name: 'throughput', testDir: 'e2e/bench', testMatch: 'throughput.spec.ts', timeout: 0 },
    { name: 'quality', testDir: 'e2e/bench', testMatch: 'quality.spec.ts', timeout: 0 },
  ],
});
