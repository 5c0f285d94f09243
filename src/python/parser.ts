// Python's syntax tree, by tree-sitter.
import { Language, Parser, type Node, type Tree } from 'web-tree-sitter';
import { platform } from '../platform/platform';
import { repair, withoutData } from './repair';

/** Lines count from 1. A node's own row is not to be trusted, as a repair may join lines. */
export interface Lines {
  lineOf(node: Node): number;
  /** Of the first thing under a node that could not be read. */
  errorLineOf(node: Node): number | undefined;
}

/** The tree is freed when `visit` returns, so no node may be kept. */
export type Parse = <Result>(source: string, visit: (root: Node, lines: Lines) => Result) => Result;

function linesOf(source: string, lost: readonly number[]): Lines {
  // Nodes are mostly asked about in order, so the count goes on from the last one.
  let last = { index: 0, line: 1 };
  function lineAt(index: number): number {
    const breaks = source.slice(Math.min(index, last.index), Math.max(index, last.index));
    const passed = breaks.split('\n').length - 1;
    last = { index, line: last.line + Math.sign(index - last.index) * passed };
    return last.line;
  }
  return {
    lineOf: (node) => lineAt(node.startIndex),
    errorLineOf(root) {
      const stub = lost.find((index) => index >= root.startIndex && index < root.endIndex);
      if (stub !== undefined) return lineAt(stub);
      if (!root.hasError) return undefined;
      let node = root;
      for (let child; (child = node.children.find(({ hasError }) => hasError));) node = child;
      return lineAt(node.startIndex);
    },
  };
}

async function load(): Promise<Parse> {
  await Parser.init({ wasmBinary: await platform().readAsset('generated/tree-sitter.wasm') });
  const parser = new Parser().setLanguage(
    await Language.load(await platform().readAsset('generated/python.wasm')),
  );
  /** The tree of `standIn`, whose nodes give the text that `source` has in their place. */
  function treeOf(standIn: string, source = standIn): Tree {
    let text = standIn;
    const tree = parser.parse((index) => text.slice(index));
    if (!tree) throw new Error('The Python parser stopped.');
    text = source;
    return tree;
  }
  function using<Result>(tree: Tree, visit: (root: Node) => Result): Result {
    try {
      return visit(tree.rootNode);
    } finally {
      tree.delete();
    }
  }
  const isReadable = (code: string) => using(treeOf(code), ({ hasError }) => !hasError);
  return (source, visit) => {
    const code = withoutData(source);
    const tree = treeOf(code, source);
    if (!tree.rootNode.hasError) return using(tree, (root) => visit(root, linesOf(source, [])));
    tree.delete();
    const { text, lost } = repair(code, isReadable);
    return using(treeOf(text, source), (root) => visit(root, linesOf(source, lost)));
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
