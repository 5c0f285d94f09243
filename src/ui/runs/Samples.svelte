<!-- What the arm in training writes for a few validation functions, as it improves. -->
<script lang="ts">
  import type { Run } from '../../training/run';
  import Scroll from '../parts/Scroll.svelte';

  const { run }: { run: Run } = $props();
  const latest = $derived(run.stages.findLast(({ samples }) => samples?.[0].outputs.length));
  const stages = $derived(
    run.stages.filter(({ lane, samples }) => lane === latest?.lane && samples),
  );
</script>

{#if latest}
  <section class="card">
    <h2>Samples from {latest.lane}</h2>
    <div class="columns" style:--least="18rem">
      {#each latest.samples ?? [] as { code, reference }, index (index)}
        {const outputs = $derived(
          stages.flatMap(
            ({ title, samples }) =>
              samples?.[index].outputs
                .filter(({ step }) => step > 0 || stages.length === 1)
                .map((output) => ({ title, ...output })) ?? [],
          ),
        )}
        <div class="stack">
          <Scroll label="Sample code" height="7.5rem"><pre class="code">{code}</pre></Scroll>
          <p><span class="quiet">Reference</span> {reference}</p>
          <Scroll label="Outputs, latest first" height="10rem">
            {#each outputs.toReversed() as { title, step, text } (`${title}/${step}`)}
              <p><span class="quiet">{title}, step {step}</span> {text}</p>
            {/each}
          </Scroll>
        </div>
      {/each}
    </div>
  </section>
{/if}
