// The state that the linked maps share: points, each encoder's panel, and what is picked out.
import { proxy } from 'comlink';
import { onDestroy } from 'svelte';
import type { Source } from '../../data/source';
import type { MapPoint, Triplet } from '../../map/points';
import type { EncoderChoice, MapSpace, Method, Neighbour } from '../../map/space';
import { percent } from '../format';
import { Job } from '../job.svelte';
import { COLOURS } from '../parts/chart';
import { settings } from '../settings.svelte';
import { startWorker } from '../workers';
import type { Place, Scene } from './scene';

export type Panel = Awaited<ReturnType<MapSpace['describe']>> & { label: string };

const OTHERS = '#8a909c';
const MOST_ARROWS = 400;

export class Atlas {
  readonly job = new Job();
  readonly asking = new Job();
  private readonly worker = startWorker('map');
  points = $state.raw<MapPoint[]>([]);
  triplets = $state.raw<Triplet[]>([]);
  panels = $state.raw<Panel[]>([]);
  colourBy = $state('project');
  query = $state('');
  lassoed = $state.raw<number[]>();
  hovered = $state<number>();
  /** A point, or a snippet of code, with its neighbours under each encoder. */
  focus = $state.raw<{ on: number | string; neighbours: Neighbour[][] }>();

  /** The commonest, which get the colours. */
  readonly projects = $derived.by(() => {
    const counts = Object.create(null) as Partial<Record<string, number>>;
    for (const { project } of this.points) counts[project] = (counts[project] ?? 0) + 1;
    return Object.keys(counts)
      .sort((a, b) => (counts[b] ?? 0) - (counts[a] ?? 0))
      .slice(0, COLOURS.length);
  });
  private readonly byProject = $derived(
    this.points.map(({ project }) => this.projects.indexOf(project) + 1),
  );

  readonly matches = $derived.by(() => {
    const wanted = this.query.trim().toLowerCase();
    if (!wanted) return this.lassoed;
    return (this.lassoed ?? [...this.points.keys()]).filter((at) =>
      Object.values(this.points[at]).join('\n').toLowerCase().includes(wanted),
    );
  });
  // eslint-disable-next-line svelte/prefer-svelte-reactivity -- it is replaced, never changed
  private readonly chosen = $derived(this.matches && new Set(this.matches));
  readonly triplet = $derived(this.triplets.find(({ anchor }) => anchor === this.focus?.on));

  constructor() {
    onDestroy(() => {
      this.worker.end();
    });
  }

  open(
    source: Source,
    count: number,
    encoders: readonly EncoderChoice[],
    method: Method,
  ): Promise<void> {
    return this.job.run('Reading the functions', async () => {
      ({ points: this.points, triplets: this.triplets } = await this.worker.call((api) =>
        api.open(source, count, settings.backend),
      ));
      for (const encoder of encoders) {
        let done = 0;
        const show = (share: number) => {
          if (this.job.doing)
            this.job.doing = `${encoder.label}: ${percent(Math.min(1, (done += share) / (method === 'umap' ? 2 : 1)))}`;
        };
        const panel = await this.worker.call((api) =>
          api.addPanel(encoder, method, settings.hub, proxy(show)),
        );
        this.panels = [...this.panels, { ...panel, label: encoder.label }];
      }
    });
  }

  look(on: number | string | undefined): void {
    void this.asking.run('Finding neighbours', async () => {
      this.focus =
        on === undefined
          ? undefined
          : { on, neighbours: await this.worker.call((api) => api.neighbours(on)) };
    });
  }

  sceneOf(index: number): Scene {
    const { focus, triplet, hovered } = this;
    const { layout } = this.panels[index];
    const near = focus?.neighbours.at(index)?.map(({ point }) => point) ?? [];
    const among = (axis: number) =>
      near.slice(0, 3).reduce((sum, point) => sum + layout[2 * point + axis], 0) / 3;
    const arrows = this.triplets
      .filter(({ editSize }) => editSize !== undefined)
      .slice(0, MOST_ARROWS);
    const place: Place =
      typeof focus?.on === 'number'
        ? [layout[2 * focus.on], layout[2 * focus.on + 1]]
        : [among(0), among(1)];
    return {
      layout,
      colours: this.colourBy === 'project' ? [OTHERS, ...COLOURS] : COLOURS,
      // Every panel takes the first one's clusters, which shows how the others regroup them.
      groups: this.colourBy === 'project' ? this.byProject : this.panels[0].clusters,
      chosen: this.chosen,
      rings: hovered === undefined ? near : [...near, hovered],
      star: near.length > 0 ? place : undefined,
      lines: triplet
        ? [
            {
              from: triplet.anchor,
              to: triplet.positive,
              colour: COLOURS[2],
              arrow: arrows.length > 0,
            },
            { from: triplet.anchor, to: triplet.negative, colour: COLOURS[5] },
          ]
        : arrows.map(({ anchor, positive }) => ({
            from: anchor,
            to: positive,
            colour: OTHERS,
            arrow: true,
          })),
    };
  }
}
