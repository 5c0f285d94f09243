// Reads pytorch_model.bin, which is all that CodeBERT's main branch has, in both of its layouts.
import { z } from 'zod';
import { zipFiles } from '../../data/sources/archives';
import type { ByteSource } from '../../data/sources/bytes';
import type { Span } from '../../engine/matrix';
import { Call, unpickle } from './pickle';
import { FLOAT_BYTES, toFloats, type FloatType, type TensorFile } from './tensors';

const FLOAT_STORAGES: Partial<Record<string, FloatType>> = {
  'torch.FloatStorage': 'F32',
  'torch.HalfStorage': 'F16',
  'torch.BFloat16Storage': 'BF16',
};
const OTHER_BYTES: Partial<Record<string, number>> = {
  'torch.LongStorage': 8,
  'torch.DoubleStorage': 8,
  'torch.IntStorage': 4,
};
const PICKLE_BYTES = 2 ** 22;

const storageSchema = z.tuple(
  [z.string(), z.string(), z.string(), z.string(), z.int()],
  z.unknown(),
);
const tensorSchema = z.tuple(
  [storageSchema, z.int(), z.array(z.int()), z.array(z.int())],
  z.unknown(),
);

function describeTensors(stateDict: unknown) {
  if (!(stateDict instanceof Map)) throw new Error('it does not hold a state dict');
  return Array.from(stateDict as Map<string, unknown>, ([name, value]) => {
    const parsed = tensorSchema.safeParse(value instanceof Call && value.args).data;
    if (!parsed) throw new Error(`its entry ${name} is not a tensor`);
    const [[, storage, key, , elements], offset, shape, strides] = parsed;
    const type = FLOAT_STORAGES[storage];
    return {
      name,
      type,
      key,
      bytes: elements * (type ? FLOAT_BYTES[type] : (OTHER_BYTES[storage] ?? 1)),
      offset,
      shape,
      strides,
    };
  });
}

interface Layout {
  tensors: ReturnType<typeof describeTensors>;
  storage: (key: string) => Promise<ByteSource>;
}

async function zipLayout(source: ByteSource): Promise<Layout> {
  const files = await zipFiles(source);
  const open = (suffix: string) =>
    files.find(({ name }) => name.endsWith(suffix))?.open() ??
    Promise.reject(new Error(`it lacks ${suffix}`));
  const pickle = await open('/data.pkl');
  return {
    tensors: describeTensors(unpickle(await pickle.read(0, pickle.size)).value),
    storage: (key) => open(`/data/${key}`),
  };
}

/** Five pickles, of which the last two are the state dict and its storages' keys; then the storages. */
function legacyLayout(source: ByteSource, head: Uint8Array): Layout {
  let at = 0;
  const [, , , stateDict, keys] = Array.from({ length: 5 }, () => {
    const { value, end } = unpickle(head, at);
    at = end;
    return value;
  });
  const tensors = describeTensors(stateDict);
  const starts = new Map<string, number>();
  for (const key of z.array(z.string()).parse(keys)) {
    starts.set(key, at + 8);
    at += 8 + (tensors.find((tensor) => tensor.key === key)?.bytes ?? 0);
  }
  if (at > source.size) throw new Error('it is cut short');
  return {
    tensors,
    storage: (key) => {
      const base = starts.get(key) ?? NaN;
      return Promise.resolve({
        size: source.size - base,
        read: (start, end) => source.read(base + start, base + end),
      });
    },
  };
}

export async function readTorch(source: ByteSource): Promise<TensorFile> {
  const head = await source.read(0, Math.min(source.size, PICKLE_BYTES));
  const { tensors, storage } =
    head[0] === 0x50 && head[1] === 0x4b ? await zipLayout(source) : legacyLayout(source, head);
  const file: TensorFile = new Map();
  for (const { name, type, key, offset, shape, strides } of tensors) {
    if (!type || shape.length > 2) continue;
    const columns = shape.at(-1) ?? 1;
    const [down, across] = [0, 0, ...strides].slice(-2);
    const read = async ({ start, length }: Span) => {
      const first = offset + (start / columns) * down;
      const end = first + (length / columns - 1) * down + (columns - 1) * across + 1;
      const values = toFloats(
        await (await storage(key)).read(first * FLOAT_BYTES[type], end * FLOAT_BYTES[type]),
        type,
      );
      if (across === 1 && values.length === length) return values;
      return new Float32Array(length).map(
        (_, i) => values[Math.floor(i / columns) * down + (i % columns) * across],
      );
    };
    file.set(name, { shape, read });
  }
  return file;
}
