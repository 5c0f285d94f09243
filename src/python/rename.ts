// Renames a function's parameters and local variables, to test whether an encoder leans on them.
import type { Node } from 'web-tree-sitter';
import type { Parse } from './parser';

const LISTS = new Set([
  'parameters',
  'lambda_parameters',
  'typed_parameter',
  'list_splat_pattern',
  'dictionary_splat_pattern',
  'pattern_list',
  'tuple_pattern',
  'as_pattern_target',
]);
const BINDING_FIELD: Partial<Record<string, string>> = {
  assignment: 'left',
  for_statement: 'left',
  for_in_clause: 'left',
  default_parameter: 'name',
  typed_default_parameter: 'name',
  named_expression: 'name',
};
/** Where a name is not a variable, whatever it is spelled like. */
const LABEL_FIELD: Partial<Record<string, string>> = {
  attribute: 'attribute',
  keyword_argument: 'name',
  function_definition: 'name',
};

function standsIn(fields: Partial<Record<string, string>>, { parent, id }: Node): boolean {
  const field = parent && fields[parent.type];
  return !!field && parent.childForFieldName(field)?.id === id;
}

export function renameVariables(parse: Parse, code: string): string {
  return parse(code, (root) => {
    const uses = root
      .descendantsOfType('identifier')
      .filter((node) => !standsIn(LABEL_FIELD, node));
    const bound = uses.filter(
      (node) => LISTS.has(node.parent?.type ?? '') || standsIn(BINDING_FIELD, node),
    );
    const names = [...new Set(bound.map(({ text }) => text))].filter(
      (name) => !['self', 'cls'].includes(name),
    );
    let result = '';
    let done = 0;
    for (const { text, startIndex, endIndex } of uses) {
      if (!names.includes(text)) continue;
      result += `${code.slice(done, startIndex)}v${names.indexOf(text)}`;
      done = endIndex;
    }
    return result + code.slice(done);
  });
}
