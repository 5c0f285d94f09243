// Writing with llama.cpp's server, whose requests are the same natively and inside wllama.
import type { Prompt, Writer, WritingJob } from './jobs';

export const GGUF_FILE = 'q8_0.gguf';

interface Completion {
  choices: { text: string }[];
  usage: { prompt_tokens: number; completion_tokens: number };
}

/** Room for the longest prompt and its output in every slot. */
export function contextTokens({ prompts, newTokens, rows }: WritingJob): number {
  const longest = Math.max(...prompts.map(({ tokens }) => tokens.length));
  return rows * 256 * Math.ceil((longest + newTokens + 1) / 256);
}

/** Every request is sent at once, and the server batches them among its slots. */
export function llamaCppWriter(
  { newTokens, rows }: WritingJob,
  complete: (request: { prompt: string }) => Promise<Completion>,
): Writer {
  async function writeOne({ text, tokens }: Prompt): Promise<string> {
    const request = {
      prompt: text,
      max_tokens: newTokens,
      temperature: 0,
      top_k: 1,
      ignore_eos: true,
      cache_prompt: false,
    };
    const { choices, usage } = await complete(request);
    if (usage.prompt_tokens !== tokens.length || usage.completion_tokens !== newTokens)
      throw new Error(
        `it read ${usage.prompt_tokens} tokens and wrote ${usage.completion_tokens}, not ${tokens.length} and ${newTokens}`,
      );
    return choices[0].text;
  }
  return {
    precision: `Q8_0, ${rows} at once`,
    write: (prompts) => Promise.all(prompts.map(writeOne)),
  };
}
