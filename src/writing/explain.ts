// Everything that the playground shows about one model's summary of one function.
import { pairOf } from '../data/pairs';

import type { Decoding } from '../decoding/settings';
import { rougeL } from '../metrics/rougeL';
import { smoothedBleu } from '../metrics/smoothedBleu';

import { listDefinitions } from '../python/definitions';
import { docstringOf } from '../python/functions';
import { USUAL_LAYOUT } from '../python/layout';
import { loadParser, type Parse } from '../python/parser';
import { signatureOfCode } from '../python/signature';
import { composeDocstring } from '../python/styles';
import { attentionOf } from './attention';
import type { Candidate, Draft } from './drafting';
import type { Writer } from './writer';

/** A stretch of the text that was given. */
export interface Mark {
  from: number;
  to: number;
  /** 1 for the stretch that drew the most attention. */
  strength: number;
}

export interface Explanation {
  /** Of the function that is summarised: the first of so many in the text. */
  name: string;
  functions: number;
  candidates: Candidate[];
  /** Why the best summary would not be offered. */
  withheld?: Draft['withheld'];
  /** The whole of it, from a model that writes sections. */
  docstring?: string;
  /** The best summary, word by word. */
  words: { text: string; marks: Mark[] }[];
  read: string[];
  /** Whether statements were left out, so that the rest would fit. */
  shortened: boolean;
  /** Tokens past the model's limit. */
  unread: number;
  reference?: { text: string; rougeL: number; smoothedBleu: number };
  decoding: Decoding;
}

/** The model's tokens are the text's own characters in order, less spaces and case, and its docstring. */
function locate(
  parse: Parse,
  text: string,
  tokens: readonly string[],
): (Omit<Mark, 'strength'> | undefined)[] {
  const { start, hidden } = parse(text, (root) => {
    const definition = root.descendantsOfType('function_definition').at(0);
    const statement = definition && docstringOf(definition)?.statement;
    return {
      start: definition?.startIndex ?? 0,
      hidden: [statement?.startIndex ?? 0, statement?.endIndex ?? 0],
    };
  });
  const lower = (value: string) => value.replace(/[A-Z]/g, (letter) => letter.toLowerCase());
  const visible = lower(
    text.slice(0, hidden[0]) + ' '.repeat(hidden[1] - hidden[0]) + text.slice(hidden[1]),
  );
  let cursor = start;
  return tokens.map((token) => {
    const piece = lower(token.trim());
    const from = piece ? visible.indexOf(piece, cursor) : -1;
    return from < 0 ? undefined : { from, to: (cursor = from + piece.length) };
  });
}

export async function explain(
  writer: Writer,
  text: string,
  changes: Partial<Decoding>,
  afterStep: () => Promise<void>,
  showSoFar?: (docstring: string) => unknown,
): Promise<Explanation> {
  const { model, tokenizer, preprocessing, prompter } = writer;
  const parse = await loadParser();
  const decoding = { ...writer.decoding, ...changes };
  const { functions, errorLine } = listDefinitions(parse, text);
  if (errorLine !== undefined) throw new Error(`Line ${errorLine} has a syntax error.`);
  const found = functions.find(({ scope }) => !scope);
  if (!found) throw new Error('Write a Python function, beginning with def.');
  const signature = signatureOfCode(parse, found.code);
  const compose = (draft: Draft) => composeDocstring(draft, signature, USUAL_LAYOUT);
  const {
    candidates,
    draft,
    source,
    summaryTokens: tokens,
  } = await writer.write(found, {
    decoding,
    extent: () => 'whole',
    // A model that writes only a summary is done too soon for that to be worth showing.
    watch: prompter.writesSections ? (_, soFar) => showSoFar?.(compose(soFar)) : undefined,
    afterStep,
  });

  const shown = prompter.textOf(found);
  const { read, start, unread } = tokenizer.describeSource(shown, preprocessing.sourceTokens);
  // The context is not in the editor as the model reads it.
  const contextTokens = tokenizer.codec.encode(
    shown.slice(0, Math.max(0, shown.search(/^(async )?def /m))),
  ).length;
  const places = locate(
    parse,
    text,
    read.map((token, at) => (at < contextTokens ? '' : token)),
  );
  const weights = await attentionOf(model, { source, target: tokens });
  const rows: number[][] = [];
  tokens.forEach((id, index) => {
    if (index === 0 || /^\s+/.test(tokenizer.codec.spell([id]))) rows.push([]);
    rows[rows.length - 1].push(index);
  });
  const spelled = rows.filter((row) =>
    tokenizer.codec.spell(row.map((index) => tokens[index])).trim(),
  );
  const words = candidates[0].text.split(' ').map((word, index) => {
    const sums = places.map((place, j) =>
      place ? (spelled.at(index) ?? []).reduce((sum, i) => sum + weights[i][start + j], 0) : 0,
    );
    const most = Math.max(...sums);
    return {
      text: word,
      marks: places.flatMap((place, j) =>
        place && sums[j] > 0.15 * most ? [{ ...place, strength: sums[j] / most }] : [],
      ),
    };
  });

  const pair = pairOf({ kind: 'function', project: '', path: '', ...found }, preprocessing.target);
  const [{ text: best }] = candidates;
  return {
    name: found.name,
    functions: functions.filter(({ scope }) => !scope).length,
    candidates,
    withheld: draft.withheld,
    docstring: prompter.writesSections ? compose(draft) : undefined,
    words,
    read,
    shortened: !shown.endsWith(found.code),
    unread,
    reference:
      typeof pair === 'string'
        ? undefined
        : {
            text: pair.summary,
            rougeL: rougeL(best, pair.summary),
            smoothedBleu: smoothedBleu(best, pair.summary),
          },
    decoding,
  };
}
