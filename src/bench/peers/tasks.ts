// The benchmark's tasks on a peer library. Batches are padded to their longest row.
import { Search } from '../../decoding/search';
import type { Example } from '../../model/model';
import { countTokens, type Tokens } from '../../model/packing';
import { roberta } from '../../model/roberta';
import { FIRST_POSITION, PAD, START } from '../../model/roberta/config';
import { buildModel } from '../../model/spec';
import { batchOf, DECODING, MARGIN, SEED, SIZES, STOPPING, type Case, type Task } from '../cases';
import { mapNamed, type Library, type Named } from './library';
import { PlainModel, type KeysValues } from './model';

const HIDDEN = -1e9;

class Peer<T> {
  private readonly architecture;
  private readonly weights: Named<T> = {};
  private readonly batch: Example[];
  private readonly source: Named<T>;

  constructor(
    private readonly ops: Library<T>,
    bench: Case,
  ) {
    this.architecture = SIZES[bench.size].architecture;
    this.batch = batchOf(bench);
    const { parameters } = buildModel({ family: roberta, architecture: this.architecture });
    for (const name of parameters.names) {
      const values = parameters.startingValues(SEED, name);
      const shape = parameters.shapeOf(name);
      const [outputs, inputs] = shape;
      this.weights[name] =
        shape.length === 1 || name.includes('_embeddings')
          ? ops.tensor(values, shape)
          : this.floats([inputs, outputs], (input, output) => values[output * inputs + input]);
    }
    const sources = this.batch.map(({ source }) => source);
    const { ids, positionIds, longest } = this.pad(sources);
    this.source = {
      sourceIds: ids,
      sourcePositions: positionIds,
      sourceBias: this.floats([sources.length, 1, 1, longest], (row, at) =>
        at < sources[row].length ? 0 : HIDDEN,
      ),
      pooling: this.floats([sources.length, 1, longest], (row, at) =>
        at < sources[row].length ? 1 / sources[row].length : 0,
      ),
    };
  }

  generation(learns: RegExp): Task {
    const { ops, architecture } = this;
    const targets = this.batch.map(({ target }) => target);
    const { ids, positionIds, longest } = this.pad(
      targets.map((target) => [START, ...target.slice(0, -1)]),
    );
    const inputs = {
      ...{ targetIds: ids, targetPositions: positionIds, labels: this.pad(targets).ids },
      targetBias: this.floats([targets.length, 1, longest, longest], (row, at) =>
        at <= row % longest ? 0 : HIDDEN,
      ),
      shares: this.floats([targets.length, longest], (row, at) =>
        at < targets[row].length ? -1 / countTokens(targets) : 0,
      ),
    };
    return this.training(learns, inputs, (model, given) => {
      const memory = model.encode(given);
      const likelihoods = ops.sum(
        ops.multiply(
          model.decode(given, (layer) => model.crossKeys(layer, memory)),
          ops.oneHot(given.labels, architecture.vocabulary),
        ),
      );
      return ops.matmul(ops.reshape(given.shares, [1, -1]), likelihoods);
    });
  }

  /** The first half of the batch are anchors, the second their positives, and each negative is the next one's positive. */
  triplets(): Task {
    const { ops } = this;
    const half = this.batch.length / 2;
    const signs = this.floats([2 * half, 2 * half], (row, at) =>
      row < half ? Number(at === half + ((row + 1) % half)) - Number(at === half + row) : 0,
    );
    const shares = this.floats([1, 2 * half], (_, at) => (at < half ? 1 / half : 0));
    return this.training(/^encoder/, { signs, shares }, (model, given) => {
      const units = this.pool(model, given);
      return ops.matmul(
        given.shares,
        ops.relu(
          ops.add(ops.sum(ops.multiply(ops.matmul(units, units, true), given.signs)), MARGIN),
        ),
      );
    });
  }

  embedding(): Task {
    const run = this.ops.compile((weights, given) => ({
      units: this.pool(this.model(weights), given),
    }));
    return () => this.first(run(this.weights, this.source).units);
  }

  /** The cache has a fixed size, so that a compiler sees one shape. */
  search(): Task {
    const { ops, batch } = this;
    const { width, decoderLayers } = this.architecture;
    const { beams, maxTokens } = DECODING;
    const rows = batch.length * beams;
    const slots = Array.from({ length: 2 * decoderLayers }, (_, slot) => slot);
    const start = ops.compile((weights, given) => {
      const model = this.model(weights);
      const memory = model.encode(given);
      return Object.fromEntries(
        slots
          .slice(0, decoderLayers)
          .flatMap((layer) => model.crossKeys(layer, memory))
          .map((keys, slot) => [`cross${slot}`, keys]),
      );
    });
    const advance = ops.compile((weights, given) => {
      const caches: Named<T> = {};
      const grow = (slot: number, fresh: T) =>
        (caches[`cache${slot}`] = ops.add(
          ops.take(given[`cache${slot}`], given.parents),
          ops.multiply(ops.reshape(fresh, [rows, 1, width]), given.now),
        ));
      const cross = (layer: number): KeysValues<T> => [
        given[`cross${2 * layer}`],
        given[`cross${2 * layer + 1}`],
      ];
      const [scores, ids] = ops.topK(
        this.model(weights).decode(given, cross, (layer, [k, v]) => [
          grow(2 * layer, k),
          grow(2 * layer + 1, v),
        ]),
        2 * beams,
      );
      return { ...caches, scores, ids };
    });
    const free = (named: Named<T>) => {
      for (const tensor of Object.values(named)) ops.dispose(tensor);
    };

    return async () => {
      const searches = batch.map(() => new Search(DECODING, STOPPING, [START]));
      const cross = start(this.weights, this.source);
      let caches = Object.fromEntries(
        slots.map((slot) => [
          `cache${slot}`,
          ops.tensor(new Float32Array(rows * maxTokens * width), [rows, maxTokens, width]),
        ]),
      );
      for (let time = 0; time < maxTokens; time++) {
        const live = searches.flatMap((search) =>
          Array.from({ length: beams }, (_, beam) => search.live.at(beam) ?? search.live[0]),
        );
        const ints = (values: number[]) => ops.tensor(Int32Array.from(values), [rows]);
        const inputs = {
          ...caches,
          targetIds: ints(live.map(({ tokens }) => tokens[time])),
          targetPositions: ints(live.map(() => FIRST_POSITION + time)),
          parents: ints(live.map(({ parent }) => parent)),
          now: this.floats([maxTokens, 1], (at) => Number(at === time)),
          targetBias: this.floats([rows, 1, 1, maxTokens], (_, at) => (at <= time ? 0 : HIDDEN)),
        };
        const { scores, ids, ...grown } = advance(this.weights, {
          ...inputs,
          ...cross,
          sourceBias: this.source.sourceBias,
        });
        const found = await Promise.all([ops.read(scores), ops.read(ids)]);
        const best = new Float32Array(4 * rows * beams).map((_, at) => found[at % 2][at >> 1]);
        searches.forEach((search, index) => {
          search.advance(best, index * beams);
        });
        free({ ...inputs, scores, ids });
        caches = grown;
      }
      free({ ...caches, ...cross });
      return searches[0].finished[0].score;
    };
  }

  private model(weights: Named<T>): PlainModel<T> {
    return new PlainModel(this.ops, this.architecture, weights);
  }

  private pool(model: PlainModel<T>, given: Named<T>): T {
    const { ops, batch } = this;
    const means = ops.reshape(
      ops.matmul(
        given.pooling,
        ops.reshape(model.encode(given), [batch.length, -1, this.architecture.width]),
      ),
      [batch.length, -1],
    );
    return ops.multiply(means, ops.rsqrt(ops.sum(ops.multiply(means, means))));
  }

  private training(
    learns: RegExp,
    inputs: Named<T>,
    loss: (model: PlainModel<T>, given: Named<T>) => T,
  ): Task {
    const [learning, frozen] = [true, false].map((wanted) =>
      Object.fromEntries(
        Object.entries(this.weights).filter(([name]) => learns.test(name) === wanted),
      ),
    );
    const step = this.ops.trainer(
      learning,
      frozen,
      { ...this.source, ...inputs },
      (weights, given) => this.ops.reshape(loss(this.model(weights), given), []),
    );
    return () => this.first(step());
  }

  private async first(tensor: T): Promise<number> {
    const values = await this.ops.read(tensor);
    this.ops.dispose(tensor);
    return values[0];
  }

  /** `value` is given the index along the last axis, after that along all the others. */
  private floats(shape: number[], value: (row: number, column: number) => number): T {
    const columns = shape[shape.length - 1];
    return this.ops.tensor(
      new Float32Array(shape.reduce((a, b) => a * b)).map((_, at) =>
        value(Math.floor(at / columns), at % columns),
      ),
      shape,
    );
  }

  private pad(rows: readonly Tokens[]) {
    const longest = Math.max(...rows.map(({ length }) => length));
    const values = {
      ids: (row: Tokens, at: number) => row.at(at) ?? PAD,
      positionIds: (_: Tokens, at: number) => FIRST_POSITION + at,
    };
    const { ids, positionIds } = mapNamed(values, (value) =>
      this.ops.tensor(
        new Int32Array(rows.length * longest).map((_, at) =>
          value(rows[Math.floor(at / longest)], at % longest),
        ),
        [rows.length * longest],
      ),
    );
    return { ids, positionIds, longest };
  }
}

export function prepareOn<T>(ops: Library<T>, bench: Case): Task {
  const peer = new Peer(ops, bench);
  if (bench.task === 'embedding') return peer.embedding();
  if (bench.task === 'contrastive') return peer.triplets();
  return bench.task.startsWith('beam')
    ? peer.search()
    : peer.generation(bench.task === 'stage-a' ? /^decoder/ : /./);
}
