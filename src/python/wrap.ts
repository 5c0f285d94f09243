// Fits a docstring's text to the length of a line.

/** Greedy, and never inside a word. A line break in `text` is kept. */
export function wrap(text: string, width: number, first = '', later = first): string[] {
  const lines: string[] = [];
  for (const paragraph of text.split('\n')) {
    let line = lines.length === 0 ? first : later;
    let isEmpty = line.trim() === '';
    for (const word of paragraph.split(' ').filter(Boolean)) {
      const longer = isEmpty ? line + word : `${line} ${word}`;
      const fits = isEmpty || longer.length <= width;
      if (!fits) lines.push(line);
      line = fits ? longer : later + word;
      isEmpty = false;
    }
    lines.push(line.trimEnd());
  }
  return lines;
}

/**
 * Where a sentence can stop and still be true: before a second sentence, a second action, an aside,
 * or words that only name the arguments.
 */
const ASIDES = [
  /(?<=\.) (?=[A-Z])/g,
  /[;:] | \(| - |,? (?=(?:and \w+ (?:the|an?|it|its|them)|but|which|using|based on|according to|so that) )|, (?=\w+ing )/g,
  / (?=(?:for|from) (?:the|a) given )/g,
];
/** Where it can stop and still be a sentence, from the places that lose least of its sense. */
const STOPS = [
  ...ASIDES,
  / (?=(?:for|from|with|without|in|into|on|by|via|when|while|before|after|to|as|that|used) )/g,
  / (?=(?:if|whether|of|and|or|at) )/g,
];
const LEAST_WORDS = 2;
const UNFINISHED = /\b(?:the|an?|and|or|is|are|be|used|based|such|of|to|for|that)$/;

const isBalanced = (text: string) =>
  ['`', '"'].every((quote) => text.split(quote).length % 2 === 1) &&
  text.split(/[([]/).length === text.split(/[)\]]/).length;

/** The longest opening of `sentence` that is a sentence too, within `width`. */
function cut(sentence: string, width: number, stops: readonly RegExp[]): string | undefined {
  const candidates = stops
    .map((stop) =>
      Array.from(sentence.matchAll(stop), ({ index }) =>
        sentence.slice(0, index).replace(/[,.]$/, ''),
      )
        .filter((opening) => opening.length < width && opening.split(' ').length >= LEAST_WORDS)
        .findLast((opening) => isBalanced(opening) && !UNFINISHED.test(opening)),
    )
    .filter((opening) => opening !== undefined);
  const chosen =
    candidates.find(({ length }) => length >= width / 2) ??
    candidates.toSorted((a, b) => b.length - a.length).at(0);
  return chosen && `${chosen}.`;
}

export const openingOf = (sentence: string, width: number): string | undefined =>
  cut(sentence, width, STOPS);

/** The same, but only where what is lost does not make the rest untrue. */
export const withoutAside = (sentence: string, width: number): string | undefined =>
  cut(sentence, width, ASIDES);
