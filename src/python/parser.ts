// Python's syntax tree, by tree-sitter.
import { Language, Parser, type Node } from 'web-tree-sitter';
import { readAsset } from '../assets';

/** The tree is freed when `visit` returns, so no node may be kept. */
export type Parse = <Result>(source: string, visit: (root: Node) => Result) => Result;

async function load(): Promise<Parse> {
  await Parser.init({ wasmBinary: await readAsset('generated/tree-sitter.wasm') });
  const parser = new Parser().setLanguage(
    await Language.load(await readAsset('generated/python.wasm')),
  );
  return (source, visit) => {
    const tree = parser.parse(source);
    if (!tree) throw new Error('The Python parser stopped.');
    try {
      return visit(tree.rootNode);
    } finally {
      tree.delete();
    }
  };
}

let loading: Promise<Parse> | undefined;

export function loadParser(): Promise<Parse> {
  return (loading ??= load());
}

/** A node's named children, but for comments, which may stand anywhere. */
export function partsOf(node: Node | null): Node[] {
  return node?.namedChildren.filter((child) => !child.isExtra) ?? [];
}

/** The line, from 1, of the first syntax error under a node. */
export function firstErrorLine(root: Node): number | undefined {
  if (!root.hasError) return undefined;
  let node = root;
  for (let child; (child = node.children.find(({ hasError }) => hasError));) node = child;
  return node.startPosition.row + 1;
}
