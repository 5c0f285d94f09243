<!-- Asks before the writer's base is downloaded, and shows how far that has come. -->
<script lang="ts">
  import { proxy } from 'comlink';
  import { WRITER_BASE } from '../../storage/modelRecords';
  import { askToKeep } from '../../storage/space';
  import { bytes } from '../format';
  import { jobs } from '../jobs.svelte';
  import { library } from '../library.svelte';
  import { linkTo } from '../route.svelte';
  import { settings } from '../settings.svelte';
  import { inWorker } from '../workers';

  const { onready }: { onready: () => unknown } = $props();
  const latest = $derived(jobs.ofKind('writer').at(0));

  /** Goes on from whatever an earlier try has stored. */
  function start(): void {
    void askToKeep();
    void jobs.run(
      { kind: 'writer', title: 'Downloading the writer', link: linkTo('playground') },
      async (job) => {
        const show = async (_file: string, done: number, total: number) =>
          job.show(`${bytes(done)} of ${bytes(total)}`, done / total);
        await inWorker(
          'archive',
          (api) => api.fetchWriter(settings.hub, proxy(show)),
          job.signal,
        ).finally(() => library.changed());
        return 'It is ready.';
      },
    );
  }

  let wasMissing = !library.writerBase.isReady;
  $effect(() => {
    if (wasMissing && library.writerBase.isReady) {
      wasMissing = false;
      onready();
    }
  });
</script>

{#if !library.writerBase.isReady}
  <section class="card" aria-label="The writer">
    <div class="row apart">
      {#if latest?.state === 'running'}
        <p role="status">
          {latest.title}{latest.note && `: ${latest.note}`}. The starter answers meanwhile.
        </p>
        <progress aria-label="Download" value={latest.share}></progress>
        <button onclick={() => latest.stop()}>Pause</button>
      {:else}
        <p>
          The starter is an instant, offline demonstration, and is often wrong. The writer drafts
          whole docstrings, on this machine, after one download from the Hugging Face hub.
        </p>
        <button onclick={start}>
          {library.writerBase.bytes > 0
            ? `Resume the download (${bytes(WRITER_BASE.bytes - library.writerBase.bytes)} left)`
            : `Download the writer (${bytes(WRITER_BASE.bytes)})`}
        </button>
      {/if}
    </div>
    {#if latest?.state === 'failed'}<p class="error" role="alert">{latest.note}</p>{/if}
  </section>
{/if}

<style>
  p {
    flex: 1 1 20rem;
  }
  progress {
    width: 12rem;
  }
</style>
