// TensorBoard's event files: TFRecords, each of which holds an Event in protobuf.
import crc32c from 'crc-32/crc32c';

const WIRE = { varint: 0, double: 1, bytes: 2, float: 5 };
const EVENT = { wallTime: 1, step: 2, fileVersion: 3, summary: 5 };
const SUMMARY = { value: 1 };
const VALUE = { tag: 1, simpleValue: 2 };
const CRC_MASK_DELTA = 0xa282ead8;

function varint(value: number): number[] {
  return value < 0x80 ? [value] : [0x80 | (value % 0x80), ...varint(Math.floor(value / 0x80))];
}

const field = (number: number, wire: number, bytes: Iterable<number>) => [
  (number << 3) | wire,
  ...bytes,
];
const nested = (number: number, bytes: number[]) =>
  field(number, WIRE.bytes, [...varint(bytes.length), ...bytes]);
const text = (number: number, value: string) => nested(number, [...Buffer.from(value)]);
const bytesOf = ({ buffer }: ArrayBufferView) => new Uint8Array(buffer);

function maskedCrc(bytes: Uint8Array): Uint8Array {
  const crc = crc32c.buf(bytes);
  return bytesOf(Uint32Array.of(((crc >>> 15) | (crc << 17)) + CRC_MASK_DELTA));
}

function record(seconds: number, fields: number[]): Buffer {
  const wallTime = field(EVENT.wallTime, WIRE.double, bytesOf(Float64Array.of(seconds)));
  const event = Uint8Array.from([...wallTime, ...fields]);
  const length = bytesOf(BigUint64Array.of(BigInt(event.length)));
  return Buffer.concat([length, maskedCrc(length), event, maskedCrc(event)]);
}

/** What a file begins with. */
export const versionEvent = (seconds: number): Buffer =>
  record(seconds, text(EVENT.fileVersion, 'brain.Event:2'));

export function scalarEvent(seconds: number, tag: string, step: number, value: number): Buffer {
  const scalar = field(VALUE.simpleValue, WIRE.float, bytesOf(Float32Array.of(value)));
  return record(seconds, [
    ...field(EVENT.step, WIRE.varint, varint(step)),
    ...nested(EVENT.summary, nested(SUMMARY.value, [...text(VALUE.tag, tag), ...scalar])),
  ]);
}
