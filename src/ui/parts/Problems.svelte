<script lang="ts">
  import { describeProblem, type Problem } from '../../data/rows';
  import { download } from '../files';
  import { count } from '../format';
  import Scroll from './Scroll.svelte';

  const { problems }: { problems: Problem[] } = $props();
  const SHOWN = 200;
  const broken = $derived(problems.filter(({ kind }) => kind === 'broken'));
  const lines = $derived(
    [...broken, ...problems.filter(({ kind }) => kind !== 'broken')].map(describeProblem),
  );
</script>

{#if problems.length > 0}
  <details class={{ notice: broken.length > 0 }} open={broken.length > 0}>
    <summary>
      {count(broken.length)} could not be read, and {count(problems.length - broken.length)} skipped by
      rule
    </summary>
    <Scroll label="What was left out" height="10rem">
      <pre>{lines.slice(0, SHOWN).join('\n')}</pre>
    </Scroll>
    {#if lines.length > SHOWN}<button
        class="small"
        onclick={() => download('left-out.txt', lines.join('\n'))}
      >
        Download the whole list
      </button>{/if}
  </details>
{/if}
