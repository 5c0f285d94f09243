<script lang="ts">
  import type { Run, StageView } from '../../training/run';
  import { duration, percent } from '../format';

  const { run }: { run: Run } = $props();
  const lanes = $derived(
    run.stages.map(({ lane }) => lane).filter((lane, index, all) => all.indexOf(lane) === index),
  );

  function stateOf({ status, done, total, seconds, secondsLeft }: StageView): string {
    if (status === 'done') return `done in ${duration(seconds)}`;
    if (status !== 'running') return status;
    return `${percent(done / total)}${secondsLeft && run.status === 'running' ? `, ${duration(secondsLeft)} left` : ''}`;
  }
</script>

<div class="lanes">
  {#each lanes as lane (lane)}
    <h3>{lane}</h3>
    <ol class="row plain">
      {#each run.stages.filter((stage) => stage.lane === lane) as stage (stage.key)}
        <li class={[stage.status, { noted: stage.note }]}>
          <div class="row apart">
            <strong>{stage.title}</strong><span class="quiet">{stateOf(stage)}</span>
          </div>
          <progress aria-label="{lane}: {stage.title}" value={stage.done} max={stage.total}
          ></progress>
          {#if stage.note}<span class="quiet">{stage.note}</span>{/if}
        </li>
      {/each}
    </ol>
  {/each}
</div>

<style>
  .lanes {
    display: grid;
    grid-template-columns: fit-content(10rem) 1fr;
    gap: 0.5rem 1rem;
  }
  h3 {
    padding-top: 0.4rem;
    color: var(--quiet);
    font-weight: 500;
  }
  ol {
    align-items: stretch;
    gap: 0.5rem;
  }
  li {
    display: flex;
    flex-direction: column;
    gap: 0.25rem;
    width: 13rem;
    max-width: 100%;
    padding: 0.4rem 0.6rem 0.55rem;
    border: 1px solid var(--line);
    border-radius: 7px;
    font-size: 0.87rem;
  }
  li .row {
    gap: 0 0.4rem;
  }
  li .quiet {
    font-size: 0.8rem;
  }
  .noted {
    width: 26.5rem;
  }
  .running {
    border-color: var(--accent);
    background: var(--wash);
  }
  .waiting strong {
    color: var(--quiet);
    font-weight: 500;
  }
  @media (width < 40rem) {
    .lanes {
      grid-template-columns: minmax(0, 1fr);
    }
  }
</style>
