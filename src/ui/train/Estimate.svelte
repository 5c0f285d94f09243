<script lang="ts">
  import { untrack } from 'svelte';
  import { measureSpace } from '../../storage/space';
  import type { Experiment } from '../../training/experiment/schema';
  import { planStages } from '../../training/plan';
  import { bytes, compact, count, duration } from '../format';
  import { library } from '../library.svelte';
  import Figures from '../parts/Figures.svelte';
  import Status from '../parts/Status.svelte';
  import { Query } from '../query.svelte';
  import { settings } from '../settings.svelte';
  import { inWorker } from '../workers';

  /** `points` has the experiment of each run, of which the first is measured. */
  let { points, cannotFit = $bindable() }: { points: Experiment[]; cannotFit: boolean } = $props();
  const TYPING_MILLISECONDS = 300;
  const DAY_SECONDS = 86_400;
  const query = new Query();
  let figures = $state<Record<string, string>>({});
  let notices = $state<string[]>([]);
  let reuse = $state<string>();

  function describeReuse(experiment: Experiment, reused: string[]): string | undefined {
    const stages = planStages(experiment).filter(({ key }) => key !== 'model');
    const names = (wanted: boolean) =>
      Array.from(
        Map.groupBy(
          stages.filter(({ key }) => reused.includes(key) === wanted),
          ({ lane }) => lane,
        ),
        ([lane, own]) => `${lane} (${own.map(({ title }) => title).join(', ')})`,
      ).join('; ');
    return reused.length > 0
      ? `Reused from earlier runs: ${names(true)}. To be run: ${names(false)}.`
      : undefined;
  }

  async function measure(
    [experiment, ...others]: Experiment[],
    signal: AbortSignal,
  ): Promise<void> {
    const { backend, hub } = settings;
    const rows = library.datasetOf(experiment.data.source)?.counts.documented;
    await new Promise((resolve) => setTimeout(resolve, TYPING_MILLISECONDS));
    const { found, tooLarge } = await inWorker(
      'training',
      (api) => api.estimate({ experiment, backend, hub }, rows),
      signal,
    );
    if (!found) {
      cannotFit = true;
      throw new Error(tooLarge);
    }
    const { quota = Infinity, usage = 0 } = await measureSpace();
    const { device, memoryPlan, trainable, parameters } = found;
    const seconds = found.seconds * (1 + others.length);
    if (signal.aborted) return;
    reuse = describeReuse(experiment, found.reused);
    notices = [
      seconds > DAY_SECONDS &&
        `This would take about ${duration(seconds)} on this machine, with this tab open. Lower data.train or the epochs, or choose a smaller preset.`,
      found.diskBytes > quota - usage &&
        'The browser may not grant that much disk. Free some under Storage.',
    ].filter((notice) => notice !== false);
    figures = {
      [others.length > 0 ? `Time of ${1 + others.length} runs like the first` : 'Time']:
        `about ${duration(seconds)}`,
      [device.backend === 'webgpu' ? 'GPU memory' : 'Memory']: bytes(found.memoryBytes),
      Disk: bytes(found.diskBytes),
      Parameters:
        trainable < parameters
          ? `${compact(trainable)} of ${compact(parameters)} train`
          : compact(parameters),
      'Micro-batch': `${count(memoryPlan.microBatchTokens)} tokens${memoryPlan.checkpointing ? ', checkpointed' : ''}`,
      Device: `${device.adapter}${memoryPlan.half ? ', f16' : ''}`,
    };
  }

  // As text, so that typing a name or refreshing the library does not measure again.
  const request = $derived(
    JSON.stringify([
      { ...points[0], name: '', sweepPoint: null },
      points.length,
      settings.backend,
      settings.hub,
    ]),
  );
  $effect(() => {
    void request;
    figures = {};
    notices = [];
    reuse = undefined;
    cannotFit = false;
    untrack(() => query.run('Measuring this machine', (signal) => measure(points, signal)));
  });
</script>

<div class="stack" data-testid="estimate">
  <Status {query} />
  <Figures {figures} />
  {#if reuse}<p class="quiet">{reuse}</p>{/if}
  {#each notices as notice (notice)}<p class="notice">{notice}</p>{/each}
</div>

<style>
  div {
    min-height: 3rem;
  }
</style>
