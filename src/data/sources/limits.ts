// Sizes past which input is refused, well above real use. docs/your-code.md lists them.
const MiB = 2 ** 20;

export const LIMITS = {
  pythonFileBytes: 16 * MiB,

  lineBytes: 16 * MiB,
  /** JSON, CSV and TSV are read whole. JSON Lines and Parquet are read in parts, at any size. */
  wholeFileBytes: 400 * MiB,
};

/** The most that a compressed file may unpack to. Source code shrinks about fivefold. */
export const expansionLimit = (compressedBytes: number): number => 64 * MiB + 200 * compressedBytes;

export const tooLarge = (what: string, bytes: number): Error =>
  new Error(`${what} is over the limit of ${Math.round(bytes / MiB)} MiB`);
