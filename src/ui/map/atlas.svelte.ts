// The state that the linked maps share: points, each encoder's panel, and what is picked out.
import { proxy } from 'comlink';
import { onDestroy } from 'svelte';
import type { Source } from '../../data/source';
import type { MapPoint, Triplet } from '../../map/points';
import type {
  EncoderChoice,
  MapSpace,
  Method,
  Neighbour,
  Query as MapQuery,
} from '../../map/space';
import { COLOURS } from '../charts/series';
import { percent } from '../format';
import { kept } from '../kept.svelte';
import { Query } from '../query.svelte';
import { settings } from '../settings.svelte';
import { startWorker } from '../workers';
import type { Place, Scene } from './scene';

export type Panel = Awaited<ReturnType<MapSpace['describe']>> & { label: string };

const OTHERS = '#8a909c';
const MOST_ARROWS = 400;

/** It outlasts a change of layout or of encoders. `focus` is of the functions that `on` names. */
export const typed = kept('map', {
  query: '',
  description: '',
  snippet: 'def read_lines(path):\n    with open(path) as file:\n        return file.readlines()',
  colourBy: '',
  focus: undefined as MapQuery | undefined,
  on: '',
});

export class Atlas {
  readonly opening = new Query();
  readonly asking = new Query();
  private readonly worker = startWorker('map');
  points = $state.raw<MapPoint[]>([]);
  triplets = $state.raw<Triplet[]>([]);
  panels = $state.raw<Panel[]>([]);
  isLassoing = $state(false);
  lassoed = $state.raw<number[]>();
  hovered = $state<number>();
  /** A point, or a function or a description, with its neighbours under each encoder. */
  focus = $state.raw<{ on: MapQuery; neighbours: Neighbour[][] }>();

  readonly isReady = $derived(this.panels.length > 0 && !this.opening.doing);
  readonly hasVersions = $derived(this.points.some(({ version }) => version));
  readonly colourings = $derived([...(this.hasVersions ? ['version'] : []), 'project', 'cluster']);
  readonly colourBy = $derived(
    this.colourings.includes(typed.colourBy) ? typed.colourBy : this.colourings[0],
  );

  /** The commonest, which get the colours. */
  readonly projects = $derived.by(() => {
    const counts = Object.create(null) as Partial<Record<string, number>>;
    for (const { project } of this.points) counts[project] = (counts[project] ?? 0) + 1;
    return Object.keys(counts)
      .sort((a, b) => (counts[b] ?? 0) - (counts[a] ?? 0))
      .slice(0, COLOURS.length);
  });
  /** The colours that have a meaning, in the order of `groups`. */
  readonly key = $derived.by(() => {
    const labels = {
      version: ['old version', 'new version'],
      project: this.projects.map((project) => project || 'no project'),
    }[this.colourBy];
    const named = (labels ?? []).map((label, index) => ({ label, colour: COLOURS[index] }));
    const hasOthers =
      this.colourBy === 'project' &&
      this.points.some(({ project }) => !this.projects.includes(project));
    return hasOthers ? [...named, { label: 'other projects', colour: OTHERS }] : named;
  });
  /** Every panel takes the first one's clusters. */
  private readonly groups = $derived.by(() => {
    if (this.colourBy === 'cluster') return this.panels[0].clusters;
    return this.points.map(({ project, version }) => {
      if (this.colourBy === 'version') return Number(version === 'new');
      return this.projects.includes(project) ? this.projects.indexOf(project) : COLOURS.length;
    });
  });

  readonly matches = $derived.by(() => {
    const wanted = typed.query.trim().toLowerCase();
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
    source: Source | { stage: string },
    count: number,
    encoders: readonly EncoderChoice[],
    method: Method,
  ): Promise<void> {
    return this.opening.run('Reading the functions', async () => {
      ({ points: this.points, triplets: this.triplets } = await this.worker.call((api) =>
        api.open(source, count, settings.backend),
      ));
      for (const encoder of encoders) {
        let done = 0;
        const show = (share: number) => {
          if (this.opening.doing)
            this.opening.doing = `${encoder.label}: ${percent(Math.min(1, (done += share) / (method === 'umap' ? 2 : 1)))}`;
        };
        const panel = await this.worker.call((api) =>
          api.addPanel(encoder, method, settings.hub, proxy(show)),
        );
        this.panels = [...this.panels, { ...panel, label: encoder.label }];
      }
      // A point's number means another function in other data.
      const on = JSON.stringify([source, count]);
      if (on !== typed.on && typeof typed.focus === 'number') typed.focus = undefined;
      typed.on = on;
      this.look($state.snapshot(typed.focus));
    });
  }

  titleOf(point: number): string {
    const { name, version } = this.points[point];
    return version ? `${name} (${version})` : name;
  }

  look(on: MapQuery | undefined): void {
    typed.focus = on;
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
      colours: [...COLOURS, OTHERS],
      groups: this.groups,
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
