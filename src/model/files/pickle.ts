// Reads the part of Python's pickle format that a PyTorch state dict uses. It runs nothing: a call
// is only recorded, and anything that a state dict has no use for is refused.

export class Call {
  constructor(
    readonly callee: unknown,
    readonly args: unknown[],
  ) {}
}

const ALLOWED =
  /^(collections\.OrderedDict|torch\._utils\._rebuild_tensor_v2|torch\.[A-Z]\w*Storage)$/;

class Machine {
  stack: unknown[] = [];
  readonly marks: number[] = [];
  readonly memo = new Map<number, unknown>();

  constructor(
    private readonly bytes: Uint8Array,
    public at: number,
  ) {}

  take(count: number): Uint8Array {
    if (this.at + count > this.bytes.length) throw new Error('its pickle is cut short');
    return this.bytes.subarray(this.at, (this.at += count));
  }

  unsigned(size: number): number {
    return this.take(size).reduceRight((value, byte) => value * 256 + byte, 0);
  }

  text(length: number): string {
    return new TextDecoder().decode(this.take(length));
  }

  line(): string {
    return this.text(Math.max(1, this.bytes.indexOf(10, this.at) + 1 - this.at)).trim();
  }

  global(): string {
    const name = `${this.line()}.${this.line()}`;
    if (!ALLOWED.test(name))
      throw new Error(`its pickle asks for ${name.slice(0, 60)}, which plain weights never do`);
    return name;
  }

  /** The top `count` values, or all since the last mark. */
  pop(count = this.stack.length - (this.marks.pop() ?? 0)): unknown[] {
    return this.stack.splice(this.stack.length - count);
  }

  fill(items: unknown[]): void {
    const target = this.stack.at(-1);
    if (Array.isArray(target)) target.push(...items);
    else if (target instanceof Map)
      for (let i = 0; i < items.length; i += 2) target.set(items[i], items[i + 1]);
  }

  call(): unknown {
    const [callee, args] = this.pop(2);
    return callee === 'collections.OrderedDict' ? new Map() : new Call(callee, args as unknown[]);
  }
}

/** Opcodes that push a value. */
const VALUES: Partial<Record<string, (m: Machine) => unknown>> = {
  N: () => null,
  '\x88': () => true,
  '\x89': () => false,
  K: (m) => m.unsigned(1),
  M: (m) => m.unsigned(2),
  J: (m) => m.unsigned(4) | 0,
  '\x8a': (m) => m.unsigned(m.unsigned(1)),
  X: (m) => m.text(m.unsigned(4)),
  U: (m) => m.text(m.unsigned(1)),
  c: (m) => m.global(),
  '}': () => new Map(),
  ']': () => [],
  ')': () => [],
  t: (m) => m.pop(),
  '\x85': (m) => m.pop(1),
  '\x86': (m) => m.pop(2),
  '\x87': (m) => m.pop(3),
  h: (m) => m.memo.get(m.unsigned(1)),
  j: (m) => m.memo.get(m.unsigned(4)),
  R: (m) => m.call(),
  // A reference to a storage stays as the tuple that describes it.
  Q: (m) => m.pop(1)[0],
};

const ACTIONS: Partial<Record<string, (m: Machine) => unknown>> = {
  '\x80': (m) => m.take(1),
  '(': (m) => m.marks.push(m.stack.length),
  q: (m) => m.memo.set(m.unsigned(1), m.stack.at(-1)),
  r: (m) => m.memo.set(m.unsigned(4), m.stack.at(-1)),
  b: (m) => m.pop(1),
};

/** Opcodes that fill a list or a dict, and how many values they take, if not all since the mark. */
const FILLS: Record<string, number | undefined> = { a: 1, s: 2, e: undefined, u: undefined };

/** Dicts become Maps, and tuples arrays. `end` is where the next pickle would begin. */
export function unpickle(bytes: Uint8Array, start = 0): { value: unknown; end: number } {
  const machine = new Machine(bytes, start);
  for (let code; (code = String.fromCharCode(machine.unsigned(1))) !== '.';) {
    const value = VALUES[code];
    const action = ACTIONS[code];
    if (value) machine.stack.push(value(machine));
    else if (action) action(machine);
    else if (code in FILLS) machine.fill(machine.pop(FILLS[code]));
    else
      throw new Error(
        'it is not a PyTorch state dict. If it came from git, fetch it with `git lfs pull`',
      );
  }
  return { value: machine.stack.at(-1), end: machine.at };
}
