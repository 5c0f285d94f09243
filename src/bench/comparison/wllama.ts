// wllama: llama.cpp built for WASM and WebGPU.
import { Wllama } from '@wllama/wllama';
import binary from '@wllama/wllama/esm/wasm/wllama.wasm?url';
import { cpuThreads } from '../machine';
import { fetchOk, type Writer, type WritingJob } from './jobs';
import { contextTokens, GGUF_FILE, llamaCppWriter } from './llamaCpp';

export async function openWriter(job: WritingJob): Promise<Writer> {
  // It falls back to the CPU without an error, and says where the layers went only in its log.
  const log: string[] = [];
  const keep = (...parts: unknown[]) => log.push(parts.join(' '));
  const wllama = new Wllama(
    { default: new URL(binary, location.href).href },
    { logger: { debug: keep, log: keep, warn: keep, error: keep } },
  );
  const file = await (await fetchOk(`${job.model}/${GGUF_FILE}`)).blob();
  await wllama.loadModel([file], {
    n_threads: cpuThreads(),
    n_gpu_layers: job.backend === 'wasm' ? 0 : undefined,
    n_parallel: job.rows,
    n_ctx: contextTokens(job),
    kv_unified: false,
  });
  if (cpuThreads() > 1 && !wllama.isMultithread()) throw new Error('its threads did not start');
  if (job.backend === 'webgpu' && !log.some((line) => / (?!CPU)\S+ model buffer size/.test(line)))
    throw new Error('it put no weights on the GPU, which must have shader-f16');
  return llamaCppWriter(job, (request) => wllama.createCompletion(request));
}
