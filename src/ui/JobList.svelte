<!-- The one place that shows every job of this tab, with its progress or its outcome. -->
<script lang="ts">
  import { jobs } from './jobs.svelte';

  const panel = $props.id();
  let isOpen = $state(false);
  const latest = $derived(jobs.running.at(0) ?? jobs.all.at(0));
  const summary = $derived(
    jobs.running.length > 0 ? `${jobs.running.length} running` : (latest?.state ?? 'none'),
  );
</script>

<button class="small opener {latest?.state}" popovertarget={panel} title={latest?.title}>
  Jobs: {summary}
</button>
<section
  id={panel}
  popover
  aria-label="Jobs"
  ontoggle={({ newState }) => (isOpen = newState === 'open')}
>
  {#if isOpen}
    <ul class="plain stack">
      {#each jobs.all as job (job)}
        <li>
          <div class="row apart">
            <a href={job.link}>{job.title}</a>
            <span class="row">
              <span class="tag {job.state}">{job.state}</span>
              {#if job.state === 'running'}
                <button
                  class="small"
                  aria-label="Stop: {job.title}"
                  onclick={({ detail }) => detail < 2 && job.stop()}
                >
                  Stop
                </button>
              {:else}
                <button
                  class="small"
                  aria-label="Dismiss: {job.title}"
                  onclick={() => jobs.forget(job)}
                >
                  Dismiss
                </button>
              {/if}
            </span>
          </div>
          {#if job.state === 'running' && job.share !== undefined}<progress
              aria-label={job.title}
              value={job.share}
            ></progress>{/if}
          <p class="quiet">{job.note}</p>
        </li>
      {:else}
        <li class="quiet">No jobs.</li>
      {/each}
    </ul>
  {/if}
</section>

<style>
  .opener {
    min-width: 8rem;
    white-space: nowrap;
  }
  .opener.running {
    border-color: var(--accent);
    color: var(--accent);
  }
  .opener.failed {
    color: var(--bad);
  }
  section {
    inset: 3.2rem 0.8rem auto auto;
    width: min(26rem, 100vw - 1.6rem);
    max-height: 70vh;
    padding: 1rem;
    border: 1px solid var(--line);
    border-radius: 10px;
    background: var(--card);
    color: inherit;
    box-shadow: 0 6px 24px rgb(0 0 0 / 0.25);
  }
  a {
    flex: 1 1 10rem;
    overflow-wrap: anywhere;
  }
</style>
