// The safetensors format, in which the lab keeps every checkpoint. Both directions stream.
import { z } from 'zod';
import { decodeText, type Bytes, type ByteSource } from '../../data/sources/bytes';
import { sizeOfShape } from '../../engine/parameter';
import { FLOAT_BYTES, piecesOf, toFloats, type FloatType, type TensorFile } from './tensors';

const MAX_HEADER_BYTES = 2 ** 24;
const offset = z.int().min(0);
const entrySchema = z.object({
  dtype: z.string(),
  shape: z.array(offset),
  data_offsets: z.tuple([offset, offset]),
});

async function readHeader(source: ByteSource): Promise<{ start: number; header: object }> {
  const length =
    source.size < 8
      ? Infinity
      : Number(new DataView((await source.read(0, 8)).buffer).getBigUint64(0, true));
  if (length > Math.min(MAX_HEADER_BYTES, source.size - 8)) {
    throw new Error(
      'it is not a safetensors file. If it came from git, fetch it with `git lfs pull`',
    );
  }
  return {
    start: 8 + length,
    header: JSON.parse(decodeText(await source.read(8, 8 + length))) as object,
  };
}

/** Tensors that are not floats, such as RoBERTa's position ids, are left out. */
export async function readSafetensors(source: ByteSource): Promise<TensorFile> {
  const { start, header } = await readHeader(source);
  const tensors: TensorFile = new Map();
  for (const [name, value] of Object.entries(header)) {
    const entry = entrySchema.safeParse(value).data;
    if (!entry || !(entry.dtype in FLOAT_BYTES)) continue;
    const {
      shape,
      data_offsets: [first, end],
    } = entry;
    const type = entry.dtype as FloatType;
    if (start + end > source.size || end - first !== sizeOfShape(shape) * FLOAT_BYTES[type]) {
      throw new Error(`it is damaged or cut short at ${name}`);
    }
    const at = (element: number) => start + first + element * FLOAT_BYTES[type];
    tensors.set(name, {
      shape,
      read: async (piece) =>
        toFloats(await source.read(at(piece.start), at(piece.start + piece.length)), type),
    });
  }
  return tensors;
}

export async function* writeSafetensors(
  tensors: TensorFile,
  dtype: 'F32' | 'F16' = 'F32',
): AsyncGenerator<Bytes> {
  let end = 0;
  const entries = Array.from(tensors, ([name, { shape }]): [string, object] => [
    name,
    { dtype, shape, data_offsets: [end, (end += sizeOfShape(shape) * FLOAT_BYTES[dtype])] },
  ]);
  const json = JSON.stringify({ __metadata__: { format: 'pt' }, ...Object.fromEntries(entries) });
  const header = new TextEncoder().encode(json.padEnd(Math.ceil(json.length / 8) * 8));
  yield new Uint8Array(BigUint64Array.of(BigInt(header.length)).buffer);
  yield header;
  for (const tensor of tensors.values()) {
    for (const piece of piecesOf(tensor)) {
      const values = await tensor.read(piece);
      const { buffer, byteOffset, byteLength } =
        dtype === 'F32' ? values : new Float16Array(values);
      yield new Uint8Array(buffer as ArrayBuffer, byteOffset, byteLength);
    }
  }
}
