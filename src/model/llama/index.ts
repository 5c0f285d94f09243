// Llama-style decoders: SmolLM2, Llama 3, Qwen2, Qwen2.5-Coder and Qwen3.
import { readCodec } from '../../data/tokenizer/files';
import type { ModelFamily } from '../family';
import { layerFlops } from '../flops';
import { parseConfig, writeConfig, type LlamaArchitecture } from './config';
import { Llama } from './model';
import { LlamaTokenizer } from './tokenizer';
import { lowerLayersOf } from './weights';

export const llama: ModelFamily<LlamaArchitecture> = {
  name: 'Llama',
  types: ['llama', 'qwen2', 'qwen3'],
  task: 'CAUSAL_LM',
  // They were pretrained in bf16, and a few of their activations are in the tens of thousands.
  fitsF16: false,
  parseConfig,
  writeConfig,
  tokenIds: ({ endTokens }) => ({ pad_token_id: endTokens.at(0) ?? 0 }),
  async openTokenizer(read, { endTokens }) {
    const { codec, files } = await readCodec(read);
    return new LlamaTokenizer(codec, files, endTokens);
  },
  // A checkpoint of the bare LlamaModel has no prefix.
  findTensor: (tensors, name) => tensors.get(name) ?? tensors.get(name.replace(/^model\./, '')),
  build: (architecture, declare) => new Llama(architecture, declare),
  limits({ positions }) {
    const target = Math.min(512, Math.floor(positions / 4));
    return { source: positions - target, target };
  },
  flops(architecture, { source, target }, beams) {
    const { width, vocabulary, heads, kvHeads, headDim, decoderLayers } = architecture;
    const sizes = { queryWidth: heads * headDim, keyWidth: kvHeads * headDim, gated: true };
    const perToken = layerFlops(architecture, sizes, source + target);
    const layer = (source + beams * target) * perToken;
    const lowerLayers = lowerLayersOf(architecture);
    return {
      lower: lowerLayers * layer,
      lowerLayers,
      upper: (decoderLayers - lowerLayers) * layer + 2 * beams * target * width * vocabulary,
      pooling: decoderLayers * source * perToken,
    };
  },
};
