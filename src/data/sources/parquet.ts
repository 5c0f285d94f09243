// Reads Parquet a row group at a time, and only the columns that are wanted.
import { parquetMetadataAsync, parquetReadObjects, parquetSchema } from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import { messageOf } from '../../errors';
import type { ByteSource } from './bytes';
import type { Entry } from './records';

/** A part of a table that can be read by itself. */
export interface Block {
  /** How many rows it has, or about how many. */
  rows: number;
  read(): Promise<Entry[]>;
}

export async function parquetBlocks(
  source: ByteSource,
  choose: (names: string[]) => string[],
): Promise<Block[]> {
  const file = {
    byteLength: source.size,
    slice: async (start: number, end = source.size) => (await source.read(start, end)).buffer,
  };
  const metadata = await parquetMetadataAsync(file).catch((cause: unknown) => {
    throw new Error(`the file cannot be read as Parquet (${messageOf(cause)})`, { cause });
  });
  const columns = choose(parquetSchema(metadata).children.map(({ element }) => element.name));
  let end = 0;
  return metadata.row_groups.map((group) => {
    const rowStart = end;
    const rowEnd = (end += Number(group.num_rows));
    return {
      rows: rowEnd - rowStart,
      async read() {
        const rows = await parquetReadObjects({
          file,
          metadata,
          columns,
          rowStart,
          rowEnd,
          compressors,
        });
        return rows.map((fields, index) => ({ line: rowStart + index + 1, fields }));
      },
    };
  });
}
