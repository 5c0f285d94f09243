<!-- How far a run has come, and what holds it up. -->
<script lang="ts">
  import type { Run } from '../../training/run';
  import { bytes, count, duration } from '../format';
  import Figures from '../parts/Figures.svelte';
  import { session } from '../session.svelte';
  import Pipeline from './Pipeline.svelte';

  const { run }: { run: Run } = $props();
  const isHere = $derived(session.active === run.id);
  const isGoing = $derived(run.status === 'running' || run.status === 'paused');
  const speed = $derived(
    run.stages.findLast(({ tokensPerSecond }) => tokensPerSecond)?.tokensPerSecond,
  );
  const figures = $derived({
    'Time left': isGoing && run.secondsLeft ? `about ${duration(run.secondsLeft)}` : undefined,
    'Time taken': duration(
      run.stages.reduce((sum, { seconds, status }) => sum + (status === 'reused' ? 0 : seconds), 0),
    ),
    Speed: speed ? `${count(speed)} tokens/s` : undefined,
    Memory: run.memoryBytes ? bytes(run.memoryBytes) : undefined,
    Device: `${run.device.backend === 'wasm' ? 'WASM' : 'WebGPU'}: ${run.device.adapter}`,
  });
</script>

{#if run.error}<p class="error" role="alert">{run.error}</p>{/if}
{#if run.status === 'interrupted'}
  <p class="notice">
    This run ended without a record of why: its tab closed or crashed, or the disk was full. Resume
    goes on from its last checkpoint.
  </p>
{/if}
{#if isGoing && !isHere}<p class="notice">
    This run is going on in another tab, and can only be watched from here.
  </p>{/if}
{#if isHere && session.waitingFor}<p class="notice" role="status">
    Waiting for {session.waitingFor}.
  </p>{/if}
<section class="card">
  <Figures {figures} />
  <Pipeline {run} />
</section>
