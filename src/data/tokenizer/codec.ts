// Text to token ids and back, by Hugging Face's tokenizers library. Text that spells a special
// token, such as "</s>" or "<|im_end|>", stays ordinary text.
import { Tokenizer as Library } from '@huggingface/tokenizers';
import { z } from 'zod';
import type { Vocabulary } from './learn';

const addedSchema = z.looseObject({ id: z.int(), content: z.string(), special: z.boolean() });
const definitionSchema = z.looseObject({
  added_tokens: z.array(addedSchema).default([]),
  model: z.looseObject({ vocab: z.unknown() }),
});

/** Qwen marks only some of its control tokens as special. */
const isControl = ({ special, content }: z.infer<typeof addedSchema>) =>
  special || /^<.+>$/.test(content);

/** No real token is longer, so a text can be cut before it is encoded. */
const LONGEST_TOKEN = 256;
const CACHED_WORDS = 500_000;

type Definition = z.infer<typeof definitionSchema>;

/**
 * A run such as "-----" has several segmentations of one score, and rounding picks among them. To
 * pick as the Rust library does, a score is read as its JSON parser reads it: the digits as a whole
 * number, over a power of ten.
 */
function asRustReads(score: number): number {
  const [, whole, decimals] = /^(-?\d+)\.(\d+)$/.exec(String(score)) ?? [];
  return whole ? Number(whole + decimals) / 10 ** decimals.length : score;
}

/** Makes a SentencePiece model, such as T5's, give the ids that it does in Python. */
function unigramParts({ model, pre_tokenizer: first }: Definition, hidden: Set<number>) {
  // The vocabulary lists the special tokens too. No piece holds a plain space, so one hides them.
  const vocab = (model.vocab as [string, number][]).map(([piece, score], id) => [
    hidden.has(id) ? ` ${piece}` : piece,
    asRustReads(score),
  ]);
  // In version 0.2 of the library, Metaspace does not split into words, which changes the rounding too.
  const intoWords = {
    type: 'Split',
    pattern: { Regex: '▁[^▁]*' },
    behavior: 'Isolated',
    invert: false,
  };
  return {
    model: { ...model, vocab },
    pre_tokenizer: { type: 'Sequence', pretokenizers: [first, intoWords] },
  };
}

export class Codec {
  /** The special tokens that the model's own tokenizer puts before and after a text. */
  readonly prefix: number[];
  readonly suffix: number[];
  private readonly library: Library;
  private readonly controlIds: Set<number>;
  private readonly anchor: { ids: number[]; text: string };

  /** `json` is the contents of a tokenizer.json. */
  constructor(json: unknown) {
    const definition = definitionSchema.parse(json);
    const added = definition.added_tokens;
    const control = added.filter(isControl);
    this.controlIds = new Set(control.map(({ id }) => id));

    this.library = new Library(
      {
        ...definition,
        ...(Array.isArray(definition.model.vocab) && unigramParts(definition, this.controlIds)),
        added_tokens: added.filter((token) => !isControl(token)),
      },
      { clean_up_tokenization_spaces: false },
    );

    const framed = this.library.post_processor?.post_process([''], null, true).tokens ?? [''];
    const ids = framed.map((token) => control.find(({ content }) => content === token)?.id ?? -1);
    this.prefix = ids.slice(0, framed.indexOf(''));
    this.suffix = ids.slice(framed.indexOf('') + 1);
    const anchorIds = this.encodeWhole('a');
    this.anchor = { ids: anchorIds, text: this.library.decode(anchorIds) };
  }

  /** The first `most` tokens of a text, as it stands. */
  encode(text: string, most = Infinity): number[] {
    return this.encodeWhole(text.slice(0, most * LONGEST_TOKEN)).slice(0, most);
  }

  /** The text of some tokens, spaces and all. Special tokens have none. */
  spell(ids: readonly number[]): string {
    const ordinary = ids.filter(
      (id) => !this.controlIds.has(id) && this.library.id_to_token(id) !== undefined,
    );
    // SentencePiece drops the space before a first word, so the tokens are made to follow one.
    return this.library.decode([...this.anchor.ids, ...ordinary]).slice(this.anchor.text.length);
  }

  /** One more than the highest id that a text can have. */
  get size(): number {
    return this.library.model?.vocab.length ?? 0;
  }

  /** Every token as the vocabulary writes it, with its id. */
  vocabulary(): Map<string, number> {
    return this.library.get_vocab();
  }

  protected encodeWhole(text: string): number[] {
    return this.library.encode(text, { add_special_tokens: false }).ids;
  }
}

/** Byte-level BPE from vocab.json and merges.txt, framed by `<s>` and `</s>`, as in RoBERTa and CodeT5. */
export class ByteLevelCodec extends Codec {
  private readonly words = new Map<string, number[]>();

  constructor({ vocab, merges }: Vocabulary) {
    const byteLevel = { type: 'ByteLevel', add_prefix_space: false };
    const special = Object.keys(vocab).filter((token) =>
      /^<(\/?s|pad|unk|mask|extra_id_\d+)>$/.test(token),
    );
    super({
      model: { type: 'BPE', vocab, merges, unk_token: '<unk>' },
      added_tokens: special.map((content) => ({ id: vocab[content], content, special: true })),
      normalizer: null,
      pre_tokenizer: byteLevel,
      post_processor: { type: 'RobertaProcessing', cls: ['<s>'], sep: ['</s>'] },
      decoder: byteLevel,
    });
  }

  override encode(text: string, most = Infinity): number[] {
    const ids: number[] = [];
    // No token runs from a word into the space after it, so words can be cached, and the rest skipped.
    for (const [word] of text.matchAll(/\s*\S+|\s+/g)) {
      let tokens = this.words.get(word);
      if (!tokens) {
        if (this.words.size === CACHED_WORDS) this.words.clear();
        tokens = this.encodeWhole(word);
        this.words.set(word, tokens);
      }
      for (const id of tokens) {
        if (ids.length >= most) return ids;
        ids.push(id);
      }
    }
    return ids;
  }
}
