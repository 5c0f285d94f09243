// What a function takes, gives and raises, from its syntax alone.
import type { Node } from 'web-tree-sitter';
import { partsOf, type Parse } from './parser';

export interface Outcome {
  type?: string;
  /** What the code gives back, if that is short and always the same. */
  expression?: string;
}

export interface Signature {
  parameters: { name: string; type?: string; default?: string }[];
  returns?: Outcome;
  yields?: Outcome;
  raises: string[];
}

/** That of a class or a module, whose docstring has no sections. */
export const NO_SIGNATURE: Signature = { parameters: [], raises: [] };

const SCOPES = new Set(['function_definition', 'class_definition', 'lambda']);
const SHORT = 50;

const textOf = (node: Node | null | undefined) =>
  node?.text
    .replace(/#[^'"\n]*$/gm, '')
    .replace(/\s+/g, ' ')
    .replace(/(?<=[[(]) |,? (?=[\])])/g, '');
const shortText = (node: Node | null | undefined) =>
  node && node.text.length <= SHORT && !node.text.includes('\n') ? node.text : undefined;

/** Those of the function's own scope. */
function ownNodes(definition: Node, type: string): Node[] {
  return definition.descendantsOfType(type).filter((node) => {
    let scope = node.parent;
    while (scope && !SCOPES.has(scope.type)) scope = scope.parent;
    return node.isNamed && scope?.id === definition.id;
  });
}

export function decoratorsOf({ parent }: Node): string[] {
  return parent?.type === 'decorated_definition'
    ? partsOf(parent)
        .filter(({ type }) => type === 'decorator')
        .map((node) => partsOf(node)[0].text)
    : [];
}

function takesInstance(definition: Node): boolean {
  let scope = definition.parent;
  while (scope && !SCOPES.has(scope.type)) scope = scope.parent;
  return scope?.type === 'class_definition' && !decoratorsOf(definition).includes('staticmethod');
}

function parametersOf(definition: Node): Signature['parameters'] {
  const parameters = partsOf(definition.childForFieldName('parameters'))
    .filter(({ type }) => !type.endsWith('_separator'))
    .map((node) => ({
      name: (node.type === 'typed_parameter'
        ? partsOf(node)[0]
        : (node.childForFieldName('name') ?? node)
      ).text.replace(/\s/g, ''),
      type: textOf(node.childForFieldName('type')),
      default: shortText(node.childForFieldName('value')),
    }));
  return parameters.slice(
    Number(takesInstance(definition) && !parameters.at(0)?.name.startsWith('*')),
  );
}

function outcomeOf(values: (Node | undefined)[], type: string | undefined): Outcome {
  const texts = new Set(values.map(shortText));
  return { type, expression: texts.size === 1 ? [...texts][0] : undefined };
}

export function signatureOf(definition: Node): Signature {
  const type = textOf(definition.childForFieldName('return_type'));
  const returned = ownNodes(definition, 'return_statement')
    .map((node) => partsOf(node).at(0))
    .filter((value) => value && value.type !== 'none');
  const yielded = ownNodes(definition, 'yield').map((node) =>
    node.child(1)?.type === 'from' ? undefined : partsOf(node).at(0),
  );
  const raised = ownNodes(definition, 'raise_statement').map((node) => {
    const value = partsOf(node).at(0);
    return (value?.type === 'call' ? value.childForFieldName('function') : value)?.text ?? '';
  });
  const itemType = /(?:Iterator|Iterable|Generator)\[([\w.]+(?:\[[^[\]]*\])?)[,\]]/.exec(
    type ?? '',
  )?.[1];
  const returns =
    yielded.length === 0 &&
    (type ? !/^(None|(\w+\.)?(NoReturn|Never))$/.test(type) : returned.length > 0);
  return {
    parameters: parametersOf(definition),
    returns: returns ? outcomeOf(returned, type) : undefined,
    yields: yielded.length > 0 ? outcomeOf(yielded, itemType) : undefined,
    // A lower-case name is a variable that holds an exception, and says nothing of its class.
    raises: [...new Set(raised.filter((name) => /^(\w+\.)*_?[A-Z]\w*$/.test(name)))],
  };
}

/** Of the first function in some code. With no class around it, only its name tells an instance. */
export function signatureOfCode(parse: Parse, code: string): Signature {
  return parse(code, (root) => {
    const definition = root.descendantsOfType('function_definition').at(0);
    if (!definition) return NO_SIGNATURE;
    const signature = signatureOf(definition);
    const parameters = signature.parameters.filter(({ name }) => !['self', 'cls'].includes(name));
    return { ...signature, parameters };
  });
}
