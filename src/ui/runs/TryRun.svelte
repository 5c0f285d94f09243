<script lang="ts">
  import { trainedName, type Run } from '../../training/run';

  const { run }: { run: Run } = $props();
  const MOST_MODELS = 4;
  const models = $derived(
    run.models
      .filter(({ decoder }) => decoder)
      .slice(0, MOST_MODELS)
      .map((model) => ({ value: trainedName(run, model), label: model.name })),
  );
</script>

{#if models.length > 0}
  {#await import('../playground/TryBox.svelte') then { default: TryBox }}
    <TryBox {models} decoding={run.experiment.decoding} />
  {/await}
{:else if run.report}
  <p class="notice">This run trained no model that writes.</p>
{/if}
