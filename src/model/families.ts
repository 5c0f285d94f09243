// The families of model that the lab runs, found by config.json's `model_type`.
import type { ModelFamily } from './family';
import { llama } from './llama';
import { roberta } from './roberta';
import { t5 } from './t5';

const FAMILIES: ModelFamily[] = [llama, t5, roberta];

export function familyOf(type: string): ModelFamily {
  const family = FAMILIES.find(({ types }) => types.includes(type));
  if (family) return family;
  throw new Error(
    `it is a "${type}" model, and the lab runs the types llama, qwen2, qwen3, t5 and roberta. Choose one such as HuggingFaceTB/SmolLM2-135M-Instruct`,
  );
}
