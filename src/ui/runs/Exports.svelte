<script lang="ts">
  import type { Run, RunModel } from '../../training/run';
  import { download } from '../files';
  import { Job } from '../job.svelte';
  import Status from '../parts/Status.svelte';
  import { inWorker } from '../workers';

  const { run }: { run: Run } = $props();
  const job = new Job();

  function save(model?: RunModel): void {
    void job.run('Packing', async (signal) => {
      const zip = await inWorker(
        'archive',
        (api) =>
          model
            ? api.exportModel(`stage:${model.stage}`, run.experiment.decoding, false)
            : api.exportRun(run),
        signal,
      );
      download(`${run.experiment.name} ${model?.name ?? 'run'}.zip`, zip);
    });
  }
</script>

<section class="card">
  <h2>Export</h2>
  <div class="row">
    <button onclick={() => save()}>The whole run</button>
    {#each run.models as model (model)}<button onclick={() => save(model)}>
        {model.decoder ? 'Model' : 'Encoder'}
        {model.name}
      </button>{/each}
  </div>
  <p class="quiet">
    The whole run's archive holds the code that it was trained on. A model's holds its weights and
    tokenizer, in Transformers' layout.
  </p>
  <Status {job} cancellable />
</section>
