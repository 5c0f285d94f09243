// Python functions for tests.
const VERBS = ['load', 'save', 'parse', 'close', 'count', 'merge', 'check', 'send'];
const NOUNS = [
  'user',
  'order',
  'image',
  'table',
  'token',
  'queue',
  'report',
  'socket',
  'window',
  'recipe',
  'invoice',
  'planet',
];

/** Distinct documented functions, whose summaries follow from their names. */
export function madeUpFunctions(count) {
  return Array.from({ length: count }, (_, index) => {
    const verb = VERBS[index % 8];
    const noun = NOUNS[(index >> 3) % 12];
    const other = NOUNS[(index * 5 + Math.floor(index / 96)) % 12];
    const docstring = `${verb[0].toUpperCase()}${verb.slice(1)} the ${noun} of each ${other}.`;
    const head = `def ${verb}_${noun}(${other}, limit${index}):`;
    const body = `    return ${other}.${verb}(${noun}${index}, limit${index} + ${index})`;
    return {
      name: `${verb}_${noun}`,
      docstring,
      code: `${head}\n${body}`,
      whole: `${head}\n    """${docstring}"""\n${body}`,
    };
  });
}
