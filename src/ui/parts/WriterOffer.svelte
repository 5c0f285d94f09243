<!-- Asks before the writer's base is downloaded, and shows how far that has come. -->
<script lang="ts">
  import { WRITER_BASE } from '../../storage/modelRecords';
  import { bytes } from '../format';
  import { library } from '../library.svelte';
  import { writerDownload } from '../writerDownload.svelte';

  const { onready }: { onready: () => unknown } = $props();
  const progress = $derived(writerDownload.progress);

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
      {#if progress}
        <p role="status">
          Downloading the writer{progress.total > 0
            ? `: ${bytes(progress.done)} of ${bytes(progress.total)}`
            : ''}. The starter answers meanwhile.
        </p>
        <progress
          aria-label="Download"
          max={progress.total || undefined}
          value={progress.total ? progress.done : undefined}
        ></progress>
        <button onclick={() => writerDownload.pause()}>Pause</button>
      {:else}
        <p>
          The starter is an instant, offline demonstration, and is often wrong. The writer drafts
          whole docstrings, on this machine, after one download from the Hugging Face hub.
        </p>
        <button onclick={() => writerDownload.start()}>
          {library.writerBase.bytes > 0
            ? `Resume the download (${bytes(WRITER_BASE.bytes - library.writerBase.bytes)} left)`
            : `Download the writer (${bytes(WRITER_BASE.bytes)})`}
        </button>
      {/if}
    </div>
    {#if writerDownload.error}<p class="error" role="alert">{writerDownload.error}</p>{/if}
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
