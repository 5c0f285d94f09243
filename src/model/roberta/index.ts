// RoBERTa and CodeBERT, and the small models that the lab trains from scratch.
import { readVocabulary } from '../../data/tokenizer/files';
import type { ModelFamily } from '../family';
import { encoderDecoderFlops } from '../flops';
import {
  encoderConfigOf,
  FIRST_POSITION,
  OWN_TYPE,
  parseConfig,
  TOKEN_IDS,
  writeConfig,
  type RobertaArchitecture,
} from './config';
import { Roberta } from './model';
import { RobertaTokenizer } from './tokenizer';
import { findTensor, nameInEncoder } from './weights';

export const roberta: ModelFamily<RobertaArchitecture> = {
  name: 'RoBERTa',
  types: ['roberta', 'encoder-decoder', OWN_TYPE],
  task: 'SEQ_2_SEQ_LM',
  fitsF16: true,
  parseConfig,
  writeConfig,
  encoderAlone: (config, tensors) => ({
    config: encoderConfigOf(config),
    tensors: new Map(Array.from(tensors, ([name, tensor]) => [nameInEncoder(name), tensor])),
  }),
  tokenIds: () => TOKEN_IDS,
  openTokenizer: async (read, _, splitIdentifiers) =>
    new RobertaTokenizer(await readVocabulary(read), splitIdentifiers),
  findTensor,
  build: (architecture, declare) => new Roberta(architecture, declare),
  limits: ({ positions }) => ({
    source: positions - FIRST_POSITION,
    target: positions - FIRST_POSITION - 1,
  }),
  flops(architecture, lengths, beams) {
    const sizes = { queryWidth: architecture.width, keyWidth: architecture.width, gated: false };
    return encoderDecoderFlops(architecture, sizes, lengths, beams);
  },
};
