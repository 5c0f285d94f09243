// One docstring as it is written: the summary, and then each place in its frame in turn. Each search
// goes on from the text before it, so the code is read once.
import { proseFault, type ProseFault } from '../data/prose';
import type { Tokenizer } from '../data/tokenizer/tokenizer';
import type { Request } from '../decoding/beamSearch';
import type { Hypothesis } from '../decoding/search';
import type { Decoding } from '../decoding/settings';
import type { Tokens } from '../model/packing';
import { placeCue, type Prompter } from '../model/prompt';
import type { Subject } from '../python/functions';
import { placeKey, type Descriptions, type Place } from '../python/places';
import { withoutType } from '../python/sections';
import type { NOT_IMPERATIVE, TOO_LONG } from './polish';

export interface Candidate {
  text: string;
  /** What beam search ranks by: the log-probability over the length penalty. */
  score: number;
  /** The geometric mean of its tokens' probabilities. */
  confidence: number;
  fault?: ProseFault;
}

export const UNREAD = 'being a class or a module, which this model does not read';

export interface Draft {
  /** The summary. */
  text: string;
  confidence: number;
  /** Only those that have no fault, and that the model is sure enough of. */
  descriptions: Descriptions;
  /** Why it is not offered, if it is not. */
  withheld?:
    ProseFault | 'low confidence' | typeof UNREAD | typeof NOT_IMPERATIVE | typeof TOO_LONG;
}

/**
 * `whole` goes on past a summary that is withheld. `parameters` is for scoring: it does so up to the
 * last parameter, and keeps every description however unsure.
 */
export type Extent = 'offered' | 'summary' | 'parameters' | 'whole';

/** What a description takes on average, at most. A docstring that runs longer leaves its last places empty. */
const DESCRIPTION_TOKENS = 24;

export class Drafting {
  readonly draft: Draft = { text: '', confidence: 0, descriptions: {} };
  readonly source: Tokens;
  /** Of the summary, best first. */
  candidates: Candidate[] = [];
  summaryTokens: Tokens = [];

  private readonly tokenizer: Tokenizer;
  private readonly prompter: Prompter;
  private readonly waiting: Place[];
  private readonly laterTokens: number;
  /** The place that is being written, and the last one that was filled. */
  private current: Place | undefined;
  private previous: Place | undefined;
  /** The docstring so far, as the model reads it. */
  private written = '';
  private readonly said = new Set<string>();

  constructor(
    model: { tokenizer: Tokenizer; prompter: Prompter },
    private readonly subject: Subject,
    private readonly decoding: Decoding,
    private readonly extent: Extent = 'offered',
  ) {
    this.tokenizer = model.tokenizer;
    this.prompter = model.prompter;
    this.source = this.prompter.source(subject);
    const places = extent === 'summary' ? [] : this.prompter.placesOf(subject);
    this.waiting = places.filter(({ kind }) => extent !== 'parameters' || kind === 'parameter');
    const cues = this.waiting.map((place, at) => placeCue(place, this.waiting[at - 1]));
    this.laterTokens =
      cues.length &&
      decoding.maxTokens +
        this.prompter.encode(cues.join('')).length +
        cues.length * DESCRIPTION_TOKENS;
  }

  request(watch?: (soFar: Draft) => void): Request {
    return {
      source: this.source,
      laterTokens: this.laterTokens,
      next: (found) => this.next(found),
      watch: watch && ((tokens) => watch(this.soFar(this.tokenizer.decodeTarget(tokens)))),
    };
  }

  private soFar(text: string): Draft {
    const { draft, current } = this;
    if (!current) return { ...draft, text };
    return { ...draft, descriptions: { ...draft.descriptions, [placeKey(current)]: text } };
  }

  private candidateOf({ tokens, score }: Hypothesis): Candidate {
    const { code, context = '' } = this.subject;
    const text = this.tokenizer.decodeTarget(tokens);
    const wasCut = !this.tokenizer.stopping.endIds.includes(tokens[tokens.length - 1]);
    return {
      text,
      score,
      confidence: Math.exp(score * tokens.length ** (this.decoding.lengthPenalty - 1)),
      fault: proseFault(text, context + code) ?? (wasCut ? 'an unfinished sentence' : undefined),
    };
  }

  /** A fault in the best summary shows that the model is lost, so the next best is not tried. */
  private takeSummary(found: readonly Hypothesis[]): void {
    this.candidates = found.map((hypothesis) => this.candidateOf(hypothesis));
    this.summaryTokens = found[0].tokens;
    const [{ text, confidence, fault }] = this.candidates;
    const isUnsure = confidence < (this.decoding.minConfidence ?? 0);
    this.draft.text = text;
    this.draft.confidence = confidence;
    this.draft.withheld = fault ?? (isUnsure ? 'low confidence' : undefined);
    this.written = text;
  }

  /** A text that was just given to another place cannot tell the two apart, so it is the last choice. */
  private takeDescription(place: Place, found: readonly Hypothesis[]): void {
    // The frame has the type already, which an untrained model may repeat, or give in place of words.
    const sound = found
      .map((hypothesis) => this.candidateOf(hypothesis))
      .flatMap(({ text, confidence, fault }) =>
        fault ? [] : { text: withoutType(text), confidence },
      )
      .filter(({ text }) => !/^[\w.]+(\[.*\])?(?<!\.)$/.test(text) && text !== '');
    const best = sound.find(({ text }) => !this.said.has(text)) ?? sound.at(0);
    if (!best) return;
    const isGated = place.kind === 'parameter' && this.extent !== 'parameters';
    if (!isGated || best.confidence >= (this.decoding.minParameterConfidence ?? 0))
      this.draft.descriptions[placeKey(place)] = best.text;
    this.said.add(best.text);
    this.written += `${placeCue(place, this.previous)} ${best.text}`;
    this.previous = place;
  }

  private next(found: readonly Hypothesis[]): Tokens | undefined {
    if (this.current) this.takeDescription(this.current, found);
    else this.takeSummary(found);
    this.current = this.waiting.shift();
    if (!this.current || (this.draft.withheld && this.extent === 'offered')) return undefined;
    const later = this.prompter.encode(this.written + placeCue(this.current, this.previous));
    return later.length <= this.laterTokens ? [...this.source, ...later] : undefined;
  }
}
