// T5, Flan-T5, CodeT5, and CodeT5+ 220m and 770m.
import { readCodec } from '../../data/tokenizer/files';
import type { ModelFamily } from '../family';
import { encoderDecoderFlops } from '../flops';
import { parseConfig, writeConfig, type T5Architecture } from './config';
import { T5 } from './model';
import { T5Tokenizer } from './tokenizer';
import { findTensor } from './weights';

export const t5: ModelFamily<T5Architecture> = {
  name: 'T5',
  types: ['t5'],
  task: 'SEQ_2_SEQ_LM',
  // It was pretrained in bf16, and its feed-forward layers' outputs pass f16's largest number.
  fitsF16: false,
  parseConfig,
  writeConfig,
  tokenIds: ({ startToken, padToken }) => ({
    decoder_start_token_id: startToken,
    pad_token_id: padToken,
  }),
  async openTokenizer(read, { endToken }) {
    const { codec, files } = await readCodec(read);
    return new T5Tokenizer(codec, files, endToken);
  },
  findTensor,
  build: (architecture, declare) => new T5(architecture, declare),
  limits: () => ({ source: Infinity, target: Infinity }),
  flops(architecture, lengths, beams) {
    const { heads, headDim, gated } = architecture;
    const sizes = { queryWidth: heads * headDim, keyWidth: heads * headDim, gated };
    return encoderDecoderFlops(architecture, sizes, lengths, beams);
  },
};
