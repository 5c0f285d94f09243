<script lang="ts">
  import { trainedName, type Run, type RunModel } from '../../training/run';
  import { download } from '../files';
  import { jobs } from '../jobs.svelte';
  import JobStatus from '../parts/JobStatus.svelte';
  import { linkTo } from '../route.svelte';
  import { settings } from '../settings.svelte';
  import { inWorker } from '../workers';

  const { run }: { run: Run } = $props();

  const adapters = $derived(run.models.filter(({ adapter }) => adapter));
  const kindOf = ({ decoder, adapter }: RunModel) =>
    adapter ? 'Adapter' : decoder ? 'Model' : 'Encoder';

  function save(model?: RunModel, merge = false): void {
    const name = `${run.experiment.name} ${model?.name ?? 'run'}${model?.decoder === false ? ' encoder' : ''}${merge ? ' merged' : ''}`;
    const exported = run;
    void jobs.run(
      {
        kind: 'export',
        title: `Exporting ${name}`,
        link: linkTo(`runs/${run.id}`, { tab: 'Export' }),
      },
      async ({ signal }) => {
        const zip = await inWorker(
          'archive',
          (api) =>
            model
              ? api.exportModel(trainedName(exported, model), settings.hub, { merge })
              : api.exportRun(exported),
          signal,
        );
        return `Saved as ${download(`${name}.zip`, zip)}.`;
      },
    );
  }
</script>

<section class="card">
  <h2>Export</h2>
  <div class="row">
    <button onclick={() => save()}>The whole run</button>
    {#each run.models as model (model)}<button onclick={() => save(model)}>
        {kindOf(model)}
        {model.name}
      </button>{/each}
  </div>
  {#if adapters.length > 0}
    <div class="row">
      {#each adapters.filter(({ decoder }) => decoder) as model (model)}<button
          onclick={() => save(model, true)}
        >
          Merged model {model.name}
        </button>{/each}
    </div>
  {/if}
  <p class="quiet">
    The whole run's archive holds the code that it was trained on. A model's holds its weights and
    tokenizer, in Transformers' layout.
    {#if adapters.length > 0}An adapter is in PEFT's layout and names its base; a merged model
      includes the base.{/if}
  </p>
  <JobStatus kinds={['export']} />
</section>
