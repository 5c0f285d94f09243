<!-- Downloads a model or an adapter from the hub, after which every screen offers it. -->
<script lang="ts">
  import { proxy } from 'comlink';
  import { Job } from '../job.svelte';
  import { library, SUGGESTED_WRITERS } from '../library.svelte';
  import { settings } from '../settings.svelte';
  import { inWorker } from '../workers';
  import HubName from './HubName.svelte';
  import Status from './Status.svelte';

  const { onadd }: { onadd: (name: string) => void } = $props();
  const job = new Job();
  let name = $state('');

  function add(event: SubmitEvent): void {
    event.preventDefault();
    const wanted = name.trim();
    void job.run('Asking the hub', async (signal) => {
      const show = async (doing: string) => {
        if (!signal.aborted) job.doing = doing;
      };
      const id = await inWorker(
        'archive',
        (api) => api.addFromHub(wanted, settings.hub, proxy(show)),
        signal,
      );
      await library.refresh();
      name = '';
      onadd(id);
    });
  }
</script>

<form class="row fields" onsubmit={add}>
  <HubName
    label="A model or adapter on the hub"
    suggestions={SUGGESTED_WRITERS}
    bind:value={name}
  />
  <button disabled={!name.trim() || !!job.doing}>Download</button>
</form>
<Status {job} cancellable />
