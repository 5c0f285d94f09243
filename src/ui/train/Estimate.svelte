<script lang="ts">
  import { measureSpace } from '../../storage/space';
  import type { Experiment } from '../../training/experiment/schema';
  import { bytes, compact, count, duration } from '../format';
  import { Job } from '../job.svelte';
  import Figures from '../parts/Figures.svelte';
  import Status from '../parts/Status.svelte';
  import { settings } from '../settings.svelte';
  import { inWorker } from '../workers';

  /** `rows` is how many documented functions the data has, if that is known. */
  const { experiment, rows }: { experiment: Experiment; rows?: number } = $props();
  const job = new Job();
  let figures = $state<Record<string, string>>({});
  let tooLarge = $state(false);

  $effect(() => {
    const request = [{ experiment, backend: settings.backend, hub: settings.hub }, rows] as const;
    void job.run('Measuring this machine', async (signal) => {
      figures = {};
      await new Promise((resolve) => setTimeout(resolve, 300));
      const found = await inWorker('training', (api) => api.estimate(...request), signal);
      const { quota = Infinity, usage = 0 } = await measureSpace();
      tooLarge = found.diskBytes > quota - usage;
      figures = {
        Time: `about ${duration(found.seconds)}`,
        [found.device.backend === 'webgpu' ? 'GPU memory' : 'Memory']: bytes(found.memoryBytes),
        Disk: bytes(found.diskBytes),
        Parameters:
          found.trainable < found.parameters
            ? `${compact(found.trainable)} of ${compact(found.parameters)} train`
            : compact(found.parameters),
        'Micro-batch': `${count(found.memoryPlan.microBatchTokens)} tokens${found.memoryPlan.checkpointing ? ', checkpointed' : ''}`,
        Device: `${found.device.adapter}${found.memoryPlan.half ? ', f16' : ''}`,
      };
    });
  });
</script>

<div data-testid="estimate">
  <Status {job} />
  <Figures {figures} />
</div>
{#if tooLarge}<p class="notice">
    The browser may not grant that much disk. Free some under Storage.
  </p>{/if}

<style>
  div {
    min-height: 3rem;
  }
</style>
