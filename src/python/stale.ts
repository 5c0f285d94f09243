// Finds where a docstring's sections no longer agree with its code.
import type { Node } from 'web-tree-sitter';
import { docstringOf, type Subject } from './functions';
import { partsOf } from './parser';
import { entriesOf, readSections, type Section } from './sections';
import { decoratorsOf, ownNodes, signatureOf, type Signature } from './signature';

export interface Mismatch {
  code: 'stale-parameter' | 'undocumented-parameter' | 'stale-returns' | 'stale-yields';
  /** Of the parameter. */
  name: string;
}

export interface Staleness {
  signature: Signature;
  mismatches: Mismatch[];
  /** The function that the docstring describes, which for a class is its constructor. */
  subject: Subject;
}

export const bareName = (name: string): string => name.replace(/^\*+/, '');

const ITERATOR = /generator|iterator|iterable|context ?manager|yield/i;
const COLLECTION = /^(list|tuple|set|dict|sorted|len|sum|str|int|float|bool)\(/;

function parameterMismatches(sections: readonly Section[], { parameters }: Signature): Mismatch[] {
  const listed = entriesOf(sections, 'parameter').flatMap(({ names }) => names);
  const documented = new Set(
    listed.map(bareName).filter((name) => /^[\p{L}_][\p{L}\p{N}_]*$/u.test(name)),
  );
  // A section in a form of its own, or that points elsewhere, cannot be compared.
  if (documented.size === 0 && sections.some(({ kind }) => kind === 'parameter')) return [];
  const present = new Set(parameters.map(({ name }) => bareName(name)));
  const isImplied = (name: string) => /^(self|cls|None|_+)$/.test(name);
  const others = [...documented].filter((name) => !present.has(name) && !isImplied(name));
  // Any name may be one of the keywords that `**kwargs` takes, and then stands in for it.
  const keywords = parameters.find(({ name }) => name.startsWith('**'));
  const missing = parameters.filter(
    (one) => !documented.has(bareName(one.name)) && !(one === keywords && others.length > 0),
  );
  return [
    ...(keywords ? [] : others).map((name): Mismatch => ({ code: 'stale-parameter', name })),
    ...missing.map(({ name }): Mismatch => ({ code: 'undocumented-parameter', name })),
  ];
}

/** Whether its body only stands in for those of subclasses, and so contradicts nothing. */
function isStub(definition: Node): boolean {
  const body = partsOf(definition.childForFieldName('body')).slice(1);
  return (
    body.every(({ text }) => /^(pass$|\.\.\.$|raise\b)/.test(text)) ||
    decoratorsOf(definition).some((name) => /\babstract\w*$/.test(name))
  );
}

function resultMismatches(
  sections: readonly Section[],
  signature: Signature,
  definition: Node,
): Mismatch[] {
  const { returns, yields } = signature;
  const said = (kind: 'returns' | 'yields') =>
    entriesOf(sections, kind).map(({ type, description }) => [type, description].join(' ').trim());
  const [saysReturns, saysYields] = [said('returns'), said('yields')];
  if (saysReturns.length + saysYields.length === 0) return [];
  const values = ownNodes(definition, ['return_statement'])
    .flatMap((node) => partsOf(node))
    .filter(({ type }) => type !== 'none');
  const isOpen = isStub(definition) && !definition.childForFieldName('return_type');
  const saysNothing = saysReturns.every((text) =>
    /^\W*(None|Nothing|NoReturn)\b(?!,? (if|when|or|\|))/i.test(text),
  );

  let returnsHolds: boolean;
  if (yields)
    returnsHolds =
      values.length > 0 ||
      saysNothing ||
      [...saysReturns, ...decoratorsOf(definition)].some((text) => ITERATOR.test(text));
  else if (returns)
    returnsHolds = !saysReturns.every((text) => /^\W*(None|Nothing)\W*$/i.test(text));
  else returnsHolds = saysNothing || isOpen;

  const mayBeIterator = ({ type, text }: Node) =>
    type === 'generator_expression' || (type === 'call' && !COLLECTION.test(text));
  const yieldsHolds =
    yields !== undefined ||
    isOpen ||
    (returns?.type ? ITERATOR.test(returns.type) : values.some(mayBeIterator));

  const mismatches: Mismatch[] = [];
  if (saysReturns.length > 0 && !returnsHolds) mismatches.push({ code: 'stale-returns', name: '' });
  if (saysYields.length > 0 && !yieldsHolds) mismatches.push({ code: 'stale-yields', name: '' });
  return mismatches;
}

const constructorOf = (definition: Node) =>
  partsOf(definition.childForFieldName('body'))
    .map((node) => node.childForFieldName('definition') ?? node)
    .findLast((node) => node.childForFieldName('name')?.text === '__init__');

/** A class's docstring is compared with its constructor, if it lists parameters and that does not. */
function functionDescribed(definition: Node, sections: readonly Section[]): Node | undefined {
  if (definition.type === 'function_definition') return definition;
  const init = entriesOf(sections, 'parameter').length > 0 ? constructorOf(definition) : undefined;
  const own = readSections(
    (init && docstringOf(init))?.value.split('\n').map((line) => line.trim()) ?? [],
  );
  return own.some(({ kind }) => kind === 'parameter') ? undefined : init;
}

/** `docstring` is as `cleanDocstring` gives it. One with no sections is never stale. */
export function findStaleness(
  definition: Node,
  docstring: string,
  subjectOf: (definition: Node) => Subject,
): Staleness | undefined {
  const sections = readSections(docstring.split('\n'));
  const described = sections.length > 0 && functionDescribed(definition, sections);
  if (!described) return undefined;
  const signature = signatureOf(described);
  // Such a constructor may leave its parameters to the class's docstring.
  const isConstructor = definition.childForFieldName('name')?.text === '__init__';
  if (isConstructor && entriesOf(sections, 'parameter').length === 0) return undefined;
  const mismatches = [
    ...parameterMismatches(sections, signature),
    ...(described === definition && !isConstructor
      ? resultMismatches(sections, signature, definition)
      : []),
  ];
  return mismatches.length > 0
    ? { signature, mismatches, subject: subjectOf(described) }
    : undefined;
}

export function describeMismatch({ code, name }: Mismatch): string {
  return {
    'stale-parameter': `documents the parameter ${name}, which it does not take`,
    'undocumented-parameter': `does not document its parameter ${name}`,
    'stale-returns': 'has a Returns section that its code contradicts',
    'stale-yields': 'has a Yields section, but does not yield',
  }[code];
}
