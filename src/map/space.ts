// A map's points under one encoder: their vectors and layouts, which are cached, and questions about them.
import { cluster, pca } from '../data/projection';
import { identify } from '../data/sources/hash';
import { dot, stackRows, unitRows } from '../data/vectors';
import { preprocessingOf } from '../model/files/config';
import { openModel, type ModelFiles } from '../model/files/open';
import type { ModelLoader } from '../model/loader';

import { buildEncoder } from '../model/spec';
import { Table, type StoredRecord } from '../storage/database';
import { fileOf, saving, storeFile } from '../storage/files';
import { isShipped } from '../storage/modelRecords';
import { Embedder } from '../training/embedding';
import type { MapPoint, Triplet } from './points';

export interface EncoderChoice {
  label: string;
  model: string;
  /** Takes the model's shape with the weights that this seed starts it from. */
  untrained?: number;
}

/** One of the map's points, a function of one's own, or a description. */
export type Query = number | { code: string } | { text: string };

export type Method = 'pca' | 'umap';
export interface Neighbour {
  point: number;
  distance: number;
}

const maps = new Table<StoredRecord & { name: string }>('map');
const CLUSTERS = 8;
const NEIGHBOURS = 8;
const BATCH_ROWS = 50;

export class MapSpace {
  private vectors: Float32Array[] = [];

  private constructor(
    private readonly id: string,
    private readonly name: string,
    private readonly embedder: () => Promise<Embedder>,
  ) {}

  static async open(
    files: ModelFiles,
    loader: ModelLoader,
    choice: EncoderChoice,
    points: readonly MapPoint[],
    onProgress: (share: number) => void,
  ): Promise<MapSpace> {
    const saved = await openModel(files);
    async function load(): Promise<Embedder> {
      if (choice.untrained === undefined) return Embedder.open(saved, loader);
      const encoder = buildEncoder(saved);
      encoder.parameters.initialize(choice.untrained);
      return new Embedder(encoder, saved.tokenizer, preprocessingOf(saved));
    }
    let loading: Promise<Embedder> | undefined;
    const embedder = () => (loading ??= load());
    // Every other name stands for weights that never change.
    const weights = isShipped(choice.model)
      ? ((await saved.adapterHash()) ?? (await saved.baseHash()))
      : undefined;
    const codes = points.map(({ code }) => code);
    const id = await identify([codes, choice.model, choice.untrained, weights]);
    const space = new MapSpace(id, `${points.length} functions under ${choice.label}`, embedder);
    const { width } = saved.architecture;
    const flat = await space.cached('vectors', async () => {
      const all = new Float32Array(codes.length * width);
      for (let done = 0; done < codes.length; done += BATCH_ROWS) {
        const batch = codes.slice(done, done + BATCH_ROWS);
        all.set(stackRows(await (await embedder()).embedCode(batch)), done * width);
        onProgress(BATCH_ROWS / codes.length);
      }
      return all;
    });
    space.vectors = unitRows(flat, width);
    return space;
  }

  async describe(
    method: Method,
    triplets: readonly Triplet[],
    onProgress: (share: number) => void,
  ) {
    const { vectors } = this;
    const distances = (side: 'positive' | 'negative') =>
      triplets.map((triplet) => 1 - dot(vectors[triplet.anchor], vectors[triplet[side]]));
    return {
      layout: await this.cached(method, async () =>
        method === 'pca' ? pca(vectors) : (await import('./umap')).umap(vectors, onProgress),
      ),
      clusters: cluster(vectors, CLUSTERS),
      positives: distances('positive'),
      negatives: distances('negative'),
    };
  }

  /** By cosine distance in the encoder's own space. */
  async neighbours(query: Query): Promise<Neighbour[]> {
    const vector = await this.vectorOf(query);
    return this.vectors
      .map((other, point) => ({ point, distance: Math.max(0, 1 - dot(vector, other)) }))
      .filter(({ point }) => point !== query)
      .sort((a, b) => a.distance - b.distance)
      .slice(0, NEIGHBOURS);
  }

  private async vectorOf(query: Query): Promise<Float32Array> {
    if (typeof query === 'number') return this.vectors[query];
    const embedder = await this.embedder();
    const [vector] = await ('code' in query
      ? embedder.embedCode([query.code])
      : embedder.embedText([query.text]));
    return vector;
  }

  private async cached(name: string, compute: () => Promise<Float32Array>): Promise<Float32Array> {
    const record = await maps.get(this.id);
    if (record?.files[name]) {
      const file = fileOf(record, name);
      return new Float32Array((await file.read(0, file.size)).buffer);
    }
    const values = await compute();
    await saving(async () => {
      const file = await storeFile([new Uint8Array(values.buffer as ArrayBuffer)]);
      await maps.put(this.id, {
        name: this.name,
        files: { ...(await maps.get(this.id))?.files, [name]: file },
      });
    });
    return values;
  }
}
