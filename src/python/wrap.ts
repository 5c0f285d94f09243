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

export const SENTENCE_END = /(?<=\.) (?=[A-Z])/g;
/**
 * Where a sentence can stop and still be true: before a second sentence, a second action, an aside,
 * or words that only name the arguments.
 */
const ASIDES = [
  SENTENCE_END,
  /[;:] | \(| - |,? (?=(?:using|based on|according to|so that) )|, (?=(?:which|\w+ing) )/g,
  // After "if", these go on with the condition.
  /(?<!\b(?:if|whether) .*),? (?=(?:and \w+ (?:the|an?|it|its|them)|but) )/g,
  / (?=(?:for|from) (?:the|a) given )/g,
];
const LEAST_WORDS = 2;
const UNFINISHED = /\b(?:the|an?|and|or|is|are|be|used|based|such|of|to|for|that)$/;

const isBalanced = (text: string) =>
  ['`', '"'].every((quote) => text.split(quote).length % 2 === 1) &&
  text.split(/[([]/).length === text.split(/[)\]]/).length;

/** The opening of `sentence` that ends before an aside and within `width`, if there is one. */
export function withoutAside(sentence: string, width: number): string | undefined {
  const candidates = ASIDES.map((stop) =>
    Array.from(sentence.matchAll(stop), ({ index }) =>
      sentence.slice(0, index).replace(/[,.]$/, ''),
    )
      .filter((opening) => opening.length < width && opening.split(' ').length >= LEAST_WORDS)
      .findLast((opening) => isBalanced(opening) && !UNFINISHED.test(opening)),
  ).filter((opening) => opening !== undefined);
  const chosen =
    candidates.find(({ length }) => length >= width / 2) ??
    candidates.toSorted((a, b) => b.length - a.length).at(0);
  return chosen && `${chosen}.`;
}
