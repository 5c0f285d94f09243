<!-- Downloads a model or an adapter from the hub, after which every screen offers it. -->
<script lang="ts">
  import { proxy } from 'comlink';
  import { jobs } from '../jobs.svelte';
  import { kept } from '../kept.svelte';
  import { library, SUGGESTED_WRITERS } from '../library.svelte';
  import { linkTo } from '../route.svelte';
  import { settings } from '../settings.svelte';
  import { inWorker } from '../workers';
  import HubName from './HubName.svelte';
  import JobStatus from './JobStatus.svelte';

  const { onadd }: { onadd?: (name: string) => void } = $props();
  const typed = kept('add model', { name: '' });

  function add(event: SubmitEvent): void {
    event.preventDefault();
    const wanted = typed.name.trim();
    void jobs.run(
      { kind: 'download', title: `Downloading ${wanted}`, link: linkTo('storage') },
      async (job) => {
        const show = async (note: string) => job.show(note);
        const id = await inWorker(
          'archive',
          (api) => api.addFromHub(wanted, settings.hub, proxy(show)),
          job.signal,
        );
        await library.changed();
        if (typed.name.trim() === wanted) typed.name = '';
        onadd?.(id);
        return 'Every screen now offers it.';
      },
    );
  }
</script>

<form class="row fields" onsubmit={add}>
  <HubName
    label="A model or adapter on the hub"
    suggestions={SUGGESTED_WRITERS}
    bind:value={typed.name}
  />
  <button disabled={!typed.name.trim()}>Download</button>
</form>
<JobStatus kinds={['download']} />
