// Builds and serves the comparison's page, and calls its worker in a browser of its own.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { chromium } from 'playwright';
import sirv from 'sirv';
import { build } from 'vite';
import { launchOptions } from '../../src/cli/browser';

const LIMIT_SECONDS = Number(process.env.LIMIT ?? 600);

/** Transformers.js has its own version of ONNX Runtime, apart from the one that the app uses. */
function runtimeFolder() {
  const library = createRequire(import.meta.url).resolve('@huggingface/transformers');
  return dirname(createRequire(library).resolve('onnxruntime-web/ort-wasm-simd-threaded.wasm'));
}

export async function openPage(modelFolder) {
  await build({ mode: 'comparison', logLevel: 'error' });
  const page = sirv('dist/comparison');
  const mounts = {
    model: sirv(modelFolder, { dev: true }),
    onnxruntime: sirv(runtimeFolder(), { dev: true }),
  };
  const server = createServer((request, response) => {
    // Threads need these.
    response.setHeader('Cross-Origin-Opener-Policy', 'same-origin');
    response.setHeader('Cross-Origin-Embedder-Policy', 'require-corp');
    const [, mount, rest] = /^\/(model|onnxruntime)(\/.*)/.exec(request.url) ?? [];
    if (mount) request.url = rest;
    (mount ? mounts[mount] : page)(request, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${server.address().port}`;

  /** A new browser for each call gives back all of the last subject's memory and threads. */
  async function call(name, ...args) {
    const browser = await chromium.launch(launchOptions());
    let timer;
    try {
      const tab = await browser.newPage();
      if (process.env.VERBOSE) tab.on('console', (message) => console.error(message.text()));
      await tab.goto(origin);
      const overrun = new Promise((_, reject) => {
        const fail = () => reject(new Error(`it took over ${LIMIT_SECONDS} s`));
        timer = setTimeout(fail, 1000 * LIMIT_SECONDS);
      });
      const work = tab.evaluate((request) => window.call(...request), [name, args]);
      return await Promise.race([work, overrun]);
    } finally {
      clearTimeout(timer);
      await browser.close();
    }
  }

  return { model: `${origin}/model`, call, close: () => server.close().closeAllConnections() };
}
