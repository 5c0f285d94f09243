// The current Transformers.js, on ONNX Runtime Web.
import { AutoModelForCausalLM, AutoTokenizer, env, Tensor } from '@huggingface/transformers';
import { cpuThreads } from '../machine';
import type { Prompt, Writer, WritingJob } from './jobs';

/** Where the comparison's server has ONNX Runtime's files. Transformers.js would take them from a CDN. */
const RUNTIME = '/onnxruntime/ort-wasm-simd-threaded';

/** `[prompts, longest]`, padded on the left. */
function padded(prompts: Prompt[], value: (token: number) => number): Tensor {
  const longest = Math.max(...prompts.map(({ tokens }) => tokens.length));
  const values = new BigInt64Array(prompts.length * longest);
  prompts.forEach(({ tokens }, row) => {
    values.set(
      tokens.map((token) => BigInt(value(token))),
      (row + 1) * longest - tokens.length,
    );
  });
  return new Tensor('int64', values, [prompts.length, longest]);
}

/** `variant` names one of the ONNX exports. */
export async function openWriter(job: WritingJob, variant: string): Promise<Writer> {
  const { backend, newTokens, rows } = job;
  // Only WebGPU needs the Asyncify build. The CPU gets the plain one, without that instrumentation.
  const build = new URL(backend === 'webgpu' ? `${RUNTIME}.asyncify` : RUNTIME, location.href).href;
  Object.assign(env.backends.onnx.wasm ?? {}, {
    numThreads: cpuThreads(),
    wasmPaths: { mjs: `${build}.mjs`, wasm: `${build}.wasm` },
  });
  Object.assign(env, {
    allowLocalModels: true,
    allowRemoteModels: false,
    localModelPath: '/',
    useBrowserCache: false,
    useWasmCache: false,
  });
  const name = new URL(job.model).pathname.slice(1);
  const tokenizer = await AutoTokenizer.from_pretrained(name);
  const model = await AutoModelForCausalLM.from_pretrained(name, {
    device: backend,
    model_file_name: variant,
    // This only chooses the file name's suffix, and fp32 has none.
    dtype: 'fp32',
    use_external_data_format: true,
  });

  async function writeBatch(prompts: Prompt[]): Promise<string[]> {
    const output = (await model.generate({
      input_ids: padded(prompts, (token) => token),
      attention_mask: padded(prompts, () => 1),
      do_sample: false,
      min_new_tokens: newTokens,
      max_new_tokens: newTokens,
    })) as Tensor;
    return (output.tolist() as bigint[][]).map((row) =>
      tokenizer.decode(row.slice(-newTokens), { clean_up_tokenization_spaces: false }),
    );
  }

  return {
    precision: `${variant}, ${rows} at once`,
    async write(prompts) {
      // Prompts of like length go together, which keeps the padding small.
      const sorted = prompts.toSorted((a, b) => a.tokens.length - b.tokens.length);
      const texts: string[] = [];
      for (let start = 0; start < sorted.length; start += rows)
        texts.push(...(await writeBatch(sorted.slice(start, start + rows))));
      return prompts.map((prompt) => texts[sorted.indexOf(prompt)]);
    },
  };
}
