// Native llama.cpp, through the llama-server that LLAMA_SERVER names or that is on the PATH.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { fetchOk } from '../../src/bench/comparison/jobs';
import { contextTokens, GGUF_FILE, llamaCppWriter } from '../../src/bench/comparison/llamaCpp';
import { timeWriter } from '../../src/bench/comparison/measure';
import { succeed } from '../support/cli';

const PROGRAM = process.env.LLAMA_SERVER ?? 'llama-server';
/** Widest first. A portable build may have none of them, and is then far from the machine's limit. */
const VECTOR_SETS = ['AVX512', 'AVX2', 'AVX', 'NEON'];

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

export async function timeLlamaServer(folder, job, threads, seconds) {
  const onGpu = job.backend === 'webgpu';
  // BLAS is listed as a device too, with no memory.
  if (onGpu && !/[1-9]\d* MiB free/.test(await succeed(PROGRAM, ['--list-devices'])))
    throw new Error('this build of it finds no GPU');
  const port = await freePort();
  const options = {
    '--model': join(folder, GGUF_FILE),
    '--host': '127.0.0.1',
    '--port': port,
    '--threads': threads,
    '--parallel': job.rows,
    '--ctx-size': contextTokens(job),
    '--cache-ram': 0,
    ...(onGpu ? { '--gpu-layers': 999 } : { '--device': 'none' }),
  };
  const server = spawn(PROGRAM, Object.entries(options).flat().map(String), {
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  let log = '';
  server.stderr.setEncoding('utf8').on('data', (text) => (log += text));
  await once(server, 'spawn');
  const closed = once(server, 'close');
  const request = (path, init) => fetchOk(`http://127.0.0.1:${port}/${path}`, init);
  try {
    while (!(await request('health').catch(() => undefined))) {
      if (server.exitCode !== null || server.signalCode)
        throw new Error(`it stopped while loading: ${log.trim().split('\n').at(-1)}`);
      await setTimeout(100);
    }
    const writer = llamaCppWriter(job, async (body) => {
      const response = await request('v1/completions', {
        method: 'POST',
        body: JSON.stringify(body),
      });
      return response.json();
    });
    const result = await timeWriter(writer, job, seconds);
    const hardware = onGpu
      ? 'GPU'
      : (VECTOR_SETS.find((set) => log.includes(` ${set} = 1`)) ?? 'no AVX');
    return { ...result, precision: `${result.precision}, ${hardware}` };
  } finally {
    server.kill();
    await closed;
  }
}
