// Chooses the docstrings that are worth imitating, and puts them in one form: plain sentences that
// say only what can be known from the code.
import type { Descriptions } from '../python/places';
import { inImperative } from './imperative';
import type { Pair } from './pairs';
import { proseFault } from './prose';
import { plainSummary } from './text';

/** In words. A summary should fit a line. */
const SUMMARY_LENGTH = { least: 3, most: 16 };
const DESCRIPTION_LENGTH = { least: 2, most: 20 };

const SENTENCE_END = /(?<=[\w)\]'"]{2}[.!?])(?<!\b(?:etc|vs|resp|incl|al)\.) (?=[A-Z(])/;
/** Notes to other developers, pointers to other text, mathematics and leftover markup. */
const NOT_A_DESCRIPTION =
  /\b(todo|fixme|xxx|deprecated|see|above|below|ignored|unused|not used|docstring|overrid\w+|subclass(es)?|we|you|your|our|i)\b|https?:|>>>|[\\|$%{}<>=*@#:;?!]|\.\.|[^ -~]/i;
const WEAK_OPENING =
  /^(this|helper|internal|private|a? ?(function|method|wrapper|utility|convenience)|used|called|same|like|alias|constructor|test)\b/i;
/** The frame gives a parameter's default from the code, so the model is not taught to guess it. */
const DEFAULT_NOTE =
  /[,;]? ?\((?:optional|required|defaults?)\b[^)]*\)|[,;] (?:by |the )?defaults?\b.*|^(?:optional|required)[.,:] /gi;

/** The first sentence, without markup, with a capital and a full stop. */
function sentenceOf(text: string, code: string): string {
  const [first] = plainSummary(text).replace(DEFAULT_NOTE, '').trim().split(SENTENCE_END, 1);
  const opensWithName = /^[a-z]\w*[_A-Z\d]/.test(first) && code.includes(first.split(' ', 1)[0]);
  const capitalised = opensWithName
    ? first
    : first.replace(/^[a-z]/, (letter) => letter.toUpperCase());
  return capitalised.replace(/ ?\.?$/, '.');
}

function isSound(sentence: string, code: string, { least, most }: typeof SUMMARY_LENGTH): boolean {
  const words = sentence.split(' ').length;
  return (
    words >= least &&
    words <= most &&
    /^[A-Za-z]/.test(sentence) &&
    !NOT_A_DESCRIPTION.test(sentence) &&
    !proseFault(sentence, code)
  );
}

/** Undefined if its summary is not well written. A description that is not is left out. */
export function wellWritten(pair: Pair): Pair | undefined {
  const code = (pair.context ?? '') + pair.code;
  const sentence = sentenceOf(pair.summary, code);
  const summary = pair.scope ? sentence : inImperative(sentence);
  if (!isSound(summary, code, SUMMARY_LENGTH) || WEAK_OPENING.test(summary)) return undefined;
  if (!pair.descriptions) return { ...pair, summary };

  const descriptions: Descriptions = {};
  for (const [place, text = ''] of Object.entries(pair.descriptions)) {
    const description = sentenceOf(text, code);
    if (
      isSound(description, code, DESCRIPTION_LENGTH) &&
      !/\bdefaults? (to|is)\b/i.test(description)
    )
      descriptions[place] = description;
  }
  return { ...pair, summary, descriptions };
}
