// Holds one map: its points, and their space under each encoder.
import './setup';
import { expose } from 'comlink';
import { Hub } from '../src/data/hub/client';
import type { Source } from '../src/data/source';
import type { BackendChoice } from '../src/engine/chooseBackend';
import { openChecked } from '../src/doctor/openChecked';
import { choosePoints } from '../src/map/points';
import { MapSpace, type EncoderChoice, type Method, type Query } from '../src/map/space';
import { ModelLoader } from '../src/model/loader';
import { readSnippet } from '../src/python/functions';
import { loadParser } from '../src/python/parser';
import { findModel } from '../src/training/findModel';
import { localRows, splitRows } from '../src/training/stages/data';

let chosen: ReturnType<typeof choosePoints>;
const loader = new ModelLoader();
const spaces: MapSpace[] = [];

const api = {
  /** `stage` is a run's stage of data. */
  async open(source: Source | { stage: string }, count: number, backend: BackendChoice) {
    await openChecked(backend);
    return (chosen = choosePoints(
      await (typeof source === 'object' && 'stage' in source
        ? splitRows(source.stage)
        : localRows(source)),
      count,
    ));
  },
  /** `onProgress` is told each further share of the embedding, and then of a UMAP layout. */
  async addPanel(
    choice: EncoderChoice,
    method: Method,
    hub: string,
    onProgress: (share: number) => unknown,
  ) {
    const space = await MapSpace.open(
      await findModel(choice.model, new Hub(hub)),
      loader,
      choice,
      chosen.points,
      onProgress,
    );
    spaces.push(space);
    return space.describe(method, chosen.triplets, onProgress);
  },
  async neighbours(asked: Query) {
    const isCode = typeof asked === 'object' && 'code' in asked;
    const query = isCode ? { code: readSnippet(await loadParser(), asked.code).code } : asked;
    return Promise.all(spaces.map((space) => space.neighbours(query)));
  },
};

export type MapWorker = typeof api;
expose(api);
