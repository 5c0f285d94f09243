// What a model reads and learns to write, for each target. With `sections`, a decoder reads a
// definition in its context, and writes a Google-style docstring whose frame is given to it.
import type { Pair, Target } from '../data/pairs';
import type { Lengths, Tokenizer } from '../data/tokenizer/tokenizer';
import type { Subject } from '../python/functions';
import type { Parse } from '../python/parser';
import { placeKey, placesOf, type Place } from '../python/places';
import { shorten } from '../python/shorten';
import { signatureOfCode } from '../python/signature';
import { EXAMPLE_FRAME } from './exampleFrame';
import { cueOf } from './llama/tokenizer';
import type { Example } from './model';
import type { Tokens } from './packing';

const TITLES = { parameter: 'Args', returns: 'Returns', yields: 'Yields', raises: 'Raises' };
/** After a text, these are one token, which ends it. */
const SECTION_BREAK = '\n\n   ';
const LINE_BREAK = '\n       ';
/** The most of the source that the context takes. */
const CONTEXT_SHARE = 0.25;

/** What leads from the text before to a place's description, which begins with a space. */
export function placeCue(place: Place, previous: Place | undefined): string {
  const title = place.kind === previous?.kind ? '' : `${SECTION_BREAK} ${TITLES[place.kind]}:`;
  return `${title}${LINE_BREAK}${place.name && ` ${place.name}:`}`;
}

export class Prompter {
  constructor(
    private readonly parse: Parse,
    private readonly tokenizer: Tokenizer,
    private readonly settings: Lengths & { target: Target; examples?: { tokens: number } },
  ) {}

  /** Whether the model describes parameters, results and exceptions, and reads classes and modules. */
  get writesSections(): boolean {
    return this.settings.target === 'sections';
  }

  /** The context and as much of the code as fits. Other targets read the code alone, cut at its end. */
  textOf(subject: Subject): string {
    const { code, context = '', language } = subject;
    if (!this.writesSections || language) return code;
    const { codec } = this.tokenizer;
    const { sourceTokens } = this.settings;
    const count = (text: string) => codec.encode(text).length;
    const lines = context.split(/(?<=\n)/);
    while (count(lines.join('')) > CONTEXT_SHARE * sourceTokens) lines.shift();
    const before = lines.join('');
    const room = sourceTokens - codec.prefix.length - count(before + cueOf(subject));
    return before + shorten(this.parse, code, Math.max(0, room), count);
  }

  /** What a summary follows. */
  source(subject: Subject): number[] {
    const { examples } = this.settings;
    const own = this.ownSource(subject);
    return examples && subject.examples
      ? this.afterExamples(own, subject.examples, examples.tokens)
      : own;
  }

  private ownSource(subject: Subject): number[] {
    const { tokenizer } = this;
    const { sourceTokens } = this.settings;
    if (!this.writesSections)
      return tokenizer.encodeSource(subject.code, sourceTokens, subject.language);
    const cue = this.encode(cueOf(subject)).slice(-Math.floor(sourceTokens / 2));
    return [...tokenizer.encodeCode(this.textOf(subject), sourceTokens - cue.length), ...cue];
  }

  /** A decoder's source, after documented functions in the same form. The best comes last. */
  afterExamples(
    source: Tokens,
    examples: NonNullable<Subject['examples']>,
    codeTokens: number,
  ): number[] {
    const { prefix } = this.tokenizer.codec;
    const shown = examples
      .toReversed()
      .flatMap(({ code, scope, language, summary }) => [
        ...this.tokenizer.codec.encode(code, codeTokens),
        ...this.encode(cueOf({ code, scope, language })).slice(-EXAMPLE_FRAME.cue),
        ...this.tokenizer.encodeTarget(summary, EXAMPLE_FRAME.summary),
        ...this.encode('\n\n').slice(0, EXAMPLE_FRAME.gap),
      ]);
    return [...prefix, ...shown, ...source.slice(prefix.length)];
  }

  /** The places that the model fills in. */
  placesOf({ code, scope, language }: Subject): Place[] {
    return this.writesSections && !scope && !language
      ? placesOf(signatureOfCode(this.parse, code))
      : [];
  }

  encode(text: string): number[] {
    return this.tokenizer.codec.encode(text);
  }

  /** A place that the docstring does not describe, or that there is no room for, is left out. */
  example(pair: Subject & Pick<Pair, 'summary' | 'descriptions'>): Example {
    const { targetTokens } = this.settings;
    const source = this.source(pair);
    if (!this.writesSections)
      return { source, target: this.tokenizer.encodeTarget(pair.summary, targetTokens) };
    const ending = this.encode(SECTION_BREAK);
    const target = this.encode(pair.summary).slice(0, targetTokens - ending.length);
    let previous: Place | undefined;
    for (const place of this.placesOf(pair)) {
      const description = pair.descriptions?.[placeKey(place)];
      if (!description) continue;
      const tokens = this.encode(`${placeCue(place, previous)} ${description}`);
      if (target.length + tokens.length + ending.length > targetTokens) continue;
      target.push(...tokens);
      previous = place;
    }
    return { source, target: [...target, ...ending] };
  }
}
