// What a function takes, gives and raises, from its syntax alone.
import type { Node } from 'web-tree-sitter';
import { partsOf, type Parse } from './parser';

export interface Parameter {
  /** With its stars, if it has any. */
  name: string;
  type?: string;
  default?: string;
}

export interface Signature {
  parameters: Parameter[];
  returns?: { type?: string };
  yields?: { type?: string };
  raises: string[];
  /** Whether it also raises or returns something that no section can name, as in `raise make_error()`. */
  incomplete?: boolean;
  /** Whether it has a `return`, and no annotation of what that gives. */
  returnsUntyped?: boolean;
}

/** That of a class or a module, whose docstring has no sections. */
export const NO_SIGNATURE: Signature = { parameters: [], raises: [] };

const SCOPES = ['function_definition', 'class_definition', 'lambda'];
const LONGEST_DEFAULT = 50;
const STRING_OR_COMMENT = /("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')|#.*/g;
/** A lower-case name is a variable that holds an exception, and says nothing of its class. */
const CLASS_NAME = /^(\w+\.)*_?[A-Z]\w*$/;

const unquoted = (type: string) => type.replace(/^(["'])(?!\1)((?:(?!\1).)*)\1$/, '$2');

/** An annotation on one line, without its comments. Its strings stay as they are. */
function typeText(node: Node | null | undefined): string | undefined {
  if (!node) return undefined;
  const strings: string[] = [];
  const text = node.text
    .replace(STRING_OR_COMMENT, (_, string?: string) =>
      string ? `"${strings.push(string) - 1}"` : '',
    )
    .replace(/[\s\\]+/g, ' ')
    .replace(/(?<=[[(]) |,? (?=[\])])/g, '')
    .replace(/^\(([^(),]*(?:\[.*\])?[^(),]*)\)$/, '$1');
  return unquoted(text.replace(/"(\d+)"/g, (_, at: string) => strings[Number(at)]));
}

/** Of `Generator[A, B, C]` or its like, these three. */
function iteratorArguments(type: string): string[] | undefined {
  const inner = /^(?:\w+\.)*(?:Async)?(?:Iterator|Iterable|Generator)\[(.*)\]$/.exec(type)?.[1];
  if (inner === undefined) return undefined;
  const parts = [''];
  let depth = 0;
  for (const character of inner) {
    depth += Number('[('.includes(character)) - Number('])'.includes(character));
    if (character === ',' && depth === 0) parts.push('');
    else parts[parts.length - 1] += character;
  }
  return parts.map((part) => unquoted(part.trim()));
}

/** The nodes of these types in the function's own scope. */
export function ownNodes(definition: Node, types: string[]): Node[] {
  const own: Node[] = [];
  let innerEnd = 0;
  const body = definition.childForFieldName('body');
  for (const node of body?.descendantsOfType([...types, ...SCOPES]) ?? []) {
    if (node.startIndex < innerEnd || !node.isNamed) continue;
    if (SCOPES.includes(node.type)) innerEnd = node.endIndex;
    else own.push(node);
  }
  return own;
}

export function decoratorsOf({ parent }: Node): string[] {
  return parent?.type === 'decorated_definition'
    ? partsOf(parent)
        .filter(({ type }) => type === 'decorator')
        .map((node) => partsOf(node)[0].text)
    : [];
}

/** The class or function that a definition is in. */
export function ownerOf(definition: Node): Node | null {
  let owner = definition.parent;
  while (owner && !SCOPES.includes(owner.type)) owner = owner.parent;
  return owner;
}

function defaultOf(parameter: Node): string | undefined {
  const text = parameter.childForFieldName('value')?.text;
  return text && text.length <= LONGEST_DEFAULT && !/\n|^lambda\b/.test(text) ? text : undefined;
}

function parametersOf(definition: Node): Parameter[] {
  const parameters = partsOf(definition.childForFieldName('parameters'))
    .filter(({ type }) => !type.endsWith('_separator'))
    .map((node) => ({
      name: (node.type === 'typed_parameter'
        ? partsOf(node)[0]
        : (node.childForFieldName('name') ?? node)
      ).text.replace(/\s/g, ''),
      type: typeText(node.childForFieldName('type')),
      default: defaultOf(node),
    }));
  const takesInstance =
    ownerOf(definition)?.type === 'class_definition' &&
    !decoratorsOf(definition).includes('staticmethod') &&
    !parameters.at(0)?.name.startsWith('*');
  // A name of underscores alone says that the parameter is not used.
  return parameters.slice(Number(takesInstance)).filter(({ name }) => !/^\**_+$/.test(name));
}

/** The classes that a `raise` may raise: those that it names, or that its `except` caught. */
function raisedBy(statement: Node): string[] {
  const value = partsOf(statement).at(0);
  const name = (value?.type === 'call' ? value.childForFieldName('function') : value)?.text;
  if (name !== undefined && CLASS_NAME.test(name)) return [name];
  let clause = statement.parent;
  while (clause && !['except_clause', ...SCOPES].includes(clause.type)) clause = clause.parent;
  const caught = clause?.type === 'except_clause' ? typeText(partsOf(clause)[0]) : undefined;
  const [, classes = '', alias] = /^\(?([\w., ]+?)\)?(?: as (\w+))?$/.exec(caught ?? '') ?? [];
  const isCaught = classes !== '' && (name === undefined || name === alias);
  const names = isCaught && partsOf(clause).length > 1 ? classes.split(/, ?/) : [];
  return names.every((one) => CLASS_NAME.test(one)) ? names : [];
}

export const isNothing = (type: string): boolean => /^(None|(\w+\.)?(NoReturn|Never))$/.test(type);

export function signatureOf(definition: Node): Signature {
  const type = typeText(definition.childForFieldName('return_type'));
  const nodes = ownNodes(definition, ['return_statement', 'yield', 'raise_statement']);
  const ofType = (wanted: string) => nodes.filter((node) => node.type === wanted);
  const returns = ofType('return_statement');
  const returnsValue = returns.some((node) => (partsOf(node).at(0)?.type ?? 'none') !== 'none');
  const raised = ofType('raise_statement').map(raisedBy);
  const common = {
    parameters: parametersOf(definition),
    raises: [...new Set(raised.flat())],
    incomplete: raised.some(({ length }) => length === 0),
    returnsUntyped: returns.length > 0 && !type,
  };
  if (ofType('yield').length === 0)
    return { ...common, returns: (type ? !isNothing(type) : returnsValue) ? { type } : undefined };

  const itemTypes = iteratorArguments(type ?? '');
  return {
    ...common,
    yields: { type: itemTypes?.[0] },
    incomplete: common.incomplete || returnsValue || (type !== undefined && !itemTypes),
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
