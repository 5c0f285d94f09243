// Draws a seeded sample of a data set on the hub, holding one block of it at a time.
import { Random } from '../../engine/random';
import { loadParser } from '../../python/parser';
import type { Language } from '../languages';
import type { Item } from '../rows';
import type { HubSource } from '../source';
import type { ByteSource } from '../sources/bytes';
import { LIMITS } from '../sources/limits';
import { parquetBlocks, type Block } from '../sources/parquet';
import { parseJsonLine } from '../sources/records';
import { chooseColumns } from '../sources/table';
import { TableReader } from '../sources/tableRows';
import type { Hub } from './client';

const BLOCK_BYTES = 2 ** 17;
/** Files are grouped by project, so a sample is spread over many blocks: but not this thinly. */
const LEAST_SHARE = 0.1;

/** A block has the lines that begin inside it. */
async function readLines(source: ByteSource, start: number): ReturnType<Block['read']> {
  const from = Math.max(0, start - 1);
  const length = Math.min(source.size, start + BLOCK_BYTES) - from;
  let bytes = new Uint8Array();
  for (
    let extra = 2 ** 13;
    !bytes.includes(10, length - 1) && from + bytes.length < source.size;
    extra *= 8
  ) {
    if (extra > 8 * LIMITS.lineBytes)
      throw new Error('The file is not JSON Lines: a line never ends.');
    bytes = await source.read(from, Math.min(source.size, from + length + extra));
  }
  const lineAfter = (at: number) => bytes.indexOf(10, at) + 1 || bytes.length;
  const entries = [];
  for (let at = start === 0 ? 0 : lineAfter(0); at < length; at = lineAfter(at)) {
    entries.push(...parseJsonLine(bytes.subarray(at, lineAfter(at)), entries.length + 1));
  }
  return entries;
}

async function jsonLinesBlocks(source: ByteSource): Promise<Block[]> {
  const rows = (await readLines(source, 0)).length;
  return Array.from({ length: Math.ceil(source.size / BLOCK_BYTES) }, (_, index) => ({
    rows:
      rows * Math.min(1, (source.size - index * BLOCK_BYTES) / Math.min(source.size, BLOCK_BYTES)),
    read: () => readLines(source, index * BLOCK_BYTES),
  }));
}

const MOST_SHARDS = 32;

/** A `*` stands for the hub's numbering of shards, such as `00000-of-00002`. Their count is found by trying. */
async function shardsOf(
  open: (path: string) => Promise<unknown>,
  pattern: string,
): Promise<string[]> {
  const digits = (number: number) => String(number).padStart(5, '0');
  for (let count = 1; pattern.includes('*') && count <= MOST_SHARDS; count++) {
    const paths = Array.from({ length: count }, (_, shard) =>
      pattern.replace('*', `${digits(shard)}-of-${digits(count)}`),
    );
    if (await open(paths[0])) return paths;
  }
  return [pattern];
}

export interface Sampling<Kept> {
  /** Of rows that do not say. */
  language?: Language;
  count: number;
  seed: number;
  /** Returns undefined for an item that should not count. */
  keep: (item: Item) => Kept | undefined;
  afterBlock: (taken: number) => Promise<void>;
}

/** How far a sample has got: the rows in each block that was read, and those that were taken. */
export interface Place<Kept> {
  blocks: number[];
  taken: Kept[];
}

/** It goes on from `place`, and keeps that up to date. */
export async function sampleHub<Kept>(
  hub: Hub,
  source: HubSource,
  paths: readonly string[],
  sampling: Sampling<Kept>,
  place: Place<Kept> = { blocks: [], taken: [] },
): Promise<Kept[]> {
  const { columns = {}, revision } = source;
  const parse = await loadParser();
  const blocks = [];
  const open = (path: string) => hub.open({ repository: `datasets/${source.hub}`, revision, path });
  for (const path of (await Promise.all(paths.map((pattern) => shardsOf(open, pattern)))).flat()) {
    if (!/\.(parquet|jsonl)$/.test(path))
      throw new Error(`${path}: only .parquet and .jsonl files can be sampled from the hub.`);
    const file = await open(path);
    if (!file) throw new Error(`The hub has no ${path} in the data set ${source.hub}.`);
    const parts = path.endsWith('.parquet')
      ? await parquetBlocks(file, chooseColumns(columns))
      : await jsonLinesBlocks(file);
    for (const block of parts) blocks.push({ ...block, path });
  }

  const random = new Random(sampling.seed, ...paths);
  const { taken } = place;
  let unread = blocks.reduce((sum, { rows }) => sum + rows, 0);
  for (const [index, block] of random.shuffled(blocks).entries()) {
    const needed = sampling.count - taken.length;
    if (needed === 0) break;
    if (index < place.blocks.length) {
      // The generator must stand where it would have.
      random.shuffled(Array.from({ length: place.blocks[index] }));
      unread -= block.rows;
      continue;
    }
    // A little more than this block's due, in case later ones fall short.
    const share = Math.max(LEAST_SHARE, (1.1 * needed) / Math.max(1, unread));
    const entries = await block.read();
    const reader = new TableReader(
      parse,
      { path: block.path, language: sampling.language },
      columns,
      entries,
    );
    const goal = taken.length + Math.min(needed, Math.ceil(share * entries.length));
    for (const entry of random.shuffled(entries)) {
      const kept = sampling.keep(reader.read(entry));
      if (kept !== undefined && taken.push(kept) === goal) break;
    }
    unread -= block.rows;
    place.blocks.push(entries.length);
    await sampling.afterBlock(taken.length);
  }
  return taken;
}
