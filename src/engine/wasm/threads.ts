// Shares a kernel's tasks among helper workers, through shared memory and with no messages.
import { platform } from '../../platform/platform';

export interface Program {
  /** Where the module's bytes lie on the board. */
  start: number;
  end: number;
}

type Main = (first: number, end: number, thread: number, ...args: number[]) => void;

export interface Invitation {
  memory: WebAssembly.Memory;
  board: ArrayBufferLike;
  thread: number;
}

/** The board holds counters, then the present job, then the bytes of every kernel. */
const UNCLAIMED = 0;
const UNFINISHED = 16;
const FAILED = 17;
const JOB_AT = 128;
const CODE_AT = 1024;
const BOARD_BYTES = 2 ** 22;
/** Kernels follow one another within microseconds, and waking a thread takes longer. */
const SPINS = 20_000;
/** Operations that take about 10 microseconds. Less is not worth handing over. */
const LEAST_WORK = 400_000;
const SHARES_PER_THREAD = 4;

class Member {
  protected readonly counters: Int32Array;
  /** The program's start and end, tasks, shares, the number of arguments, and those. */
  protected readonly job: Float64Array;
  protected readonly bytes: Uint8Array;
  private readonly mains = new Map<number, Main>();

  constructor(protected readonly seat: Invitation) {
    this.counters = new Int32Array(seat.board, 0, JOB_AT / 4);
    this.job = new Float64Array(seat.board, JOB_AT, (CODE_AT - JOB_AT) / 8);
    this.bytes = new Uint8Array(seat.board);
  }

  protected mainOf({ start, end }: Program): Main {
    let main = this.mains.get(start);
    if (!main) {
      const module = new WebAssembly.Module(this.bytes.slice(start, end));
      main = new WebAssembly.Instance(module, { env: { memory: this.seat.memory } }).exports
        .main as Main;
      this.mains.set(start, main);
    }
    return main;
  }

  /** Takes shares until none is left. A job cannot change while one of its shares is unfinished. */
  protected work(): void {
    const { counters, job } = this;
    for (let left; (left = Atomics.load(counters, UNCLAIMED)) > 0;) {
      if (Atomics.compareExchange(counters, UNCLAIMED, left, left - 1) !== left) continue;
      const [start, end, tasks, shares, count] = job;
      const edge = (share: number) => Math.floor((share * tasks) / shares);
      try {
        this.mainOf({ start, end })(
          edge(shares - left),
          edge(shares - left + 1),
          this.seat.thread,
          ...job.subarray(5, 5 + count),
        );
      } catch {
        Atomics.store(counters, FAILED, 1);
      }
      if (Atomics.sub(counters, UNFINISHED, 1) === 1) Atomics.notify(counters, UNFINISHED);
    }
  }

  protected awaitChange(counter: number, value: number): void {
    for (let spin = 0; spin < SPINS; spin++)
      if (Atomics.load(this.counters, counter) !== value) return;
    // The limit lets a worker that is being terminated notice.
    Atomics.wait(this.counters, counter, value, 1000);
  }
}

export class Helper extends Member {
  serve(): never {
    for (;;) {
      this.awaitChange(UNCLAIMED, 0);
      this.work();
    }
  }
}

export class Threads extends Member {
  count = 1;
  private codeEnd = CODE_AT;

  constructor(
    memory: WebAssembly.Memory,
    readonly shared = !(memory.buffer instanceof ArrayBuffer),
  ) {
    super({
      memory,
      board: new (shared ? SharedArrayBuffer : ArrayBuffer)(BOARD_BYTES),
      thread: 0,
    });
  }

  /** A helper cannot start while this thread computes, so they are waited for. One that fails is not missed. */
  async growTo(count: number): Promise<void> {
    const starting = [];
    for (; this.count < count; this.count++)
      starting.push(platform().spawnHelper({ ...this.seat, thread: this.count }));
    await Promise.all(starting);
  }

  load(module: Uint8Array): Program {
    this.bytes.set(module, this.codeEnd);
    return { start: this.codeEnd, end: (this.codeEnd += module.length) };
  }

  run(program: Program, tasks: number, work: number, args: number[]): void {
    const shares = Math.min(tasks, SHARES_PER_THREAD * this.count, Math.floor(work / LEAST_WORK));
    if (this.count === 1 || shares < 2) {
      this.mainOf(program)(0, tasks, 0, ...args);
      return;
    }
    const { counters } = this;
    this.job.set([program.start, program.end, tasks, shares, args.length, ...args]);
    Atomics.store(counters, UNFINISHED, shares);
    Atomics.store(counters, UNCLAIMED, shares);
    Atomics.notify(counters, UNCLAIMED, shares - 1);
    this.work();
    for (let left; (left = Atomics.load(counters, UNFINISHED)) > 0;)
      this.awaitChange(UNFINISHED, left);
    if (Atomics.exchange(counters, FAILED, 0)) throw new Error('A CPU kernel failed.');
  }
}
