// A stage's sample of a data set on the hub, which after a failure or a stop goes on where it was.
import type { Hub } from '../../data/hub/client';
import { sampleHub, type Place } from '../../data/hub/sample';
import type { Dropped } from '../../data/pairs';
import type { HubSource } from '../../data/source';
import { readLines, saving, storeLines } from '../../storage/files';
import { placeKey, stages, type StageRecord } from '../run';
import type { Draw } from './data';
import type { Stage } from './stage';

interface State {
  blocks: number[];
  dropped?: Dropped;
}

export async function drawFromHub<Kept>(
  hub: Hub,
  source: HubSource,
  stage: Pick<Stage, 'tick' | 'view'>,
  draw: Draw<Kept>,
): Promise<Kept[]> {
  const { split = 'train', dropped } = draw;
  const key = placeKey(stage.view.id ?? '', split);
  const saved = (await stages.get(key)) as StageRecord<State> | undefined;
  const place: Place<Kept> = {
    blocks: saved?.state?.blocks ?? [],
    taken: saved ? await readLines(saved, 'taken') : [],
  };
  Object.assign(dropped ?? {}, saved?.state?.dropped);
  const afterBlock = (taken: number) =>
    stage.tick({ note: `${taken} of ${draw.count} rows read from ${source.hub}` });
  try {
    return await sampleHub(hub, source, source[split] ?? [], { ...draw, afterBlock }, place);
  } finally {
    await saving(async () =>
      stages.put(key, {
        files: { taken: await storeLines(place.taken) },
        finished: false,
        state: { blocks: place.blocks, dropped },
        display: { done: 0, total: 1, seconds: 0 },
      }),
    );
  }
}
