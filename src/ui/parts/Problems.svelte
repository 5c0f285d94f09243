<script lang="ts">
  import { describeProblem, type Problem } from '../../data/rows';
  import { download } from '../files';
  import { count } from '../format';
  import Scroll from './Scroll.svelte';

  const { problems }: { problems: Problem[] } = $props();
  const SHOWN = 200;
  const ofKind = (wanted: Problem['kind']) => problems.filter(({ kind }) => kind === wanted);
  const broken = $derived(ofKind('broken'));
  const notes = $derived(ofKind('note').map(describeProblem));
  const lines = $derived([...broken, ...ofKind('skipped')].map(describeProblem));
</script>

{#if notes.length > 0}
  <details open={notes.length <= 3}>
    <summary>Columns used</summary>
    <Scroll label="Columns used" height="10rem">
      <pre>{notes.slice(0, SHOWN).join('\n')}</pre>
    </Scroll>
  </details>
{/if}
{#if lines.length > 0}
  <details class={{ notice: broken.length > 0 }} open={broken.length > 0}>
    <summary>
      {count(broken.length)} could not be read, and {count(lines.length - broken.length)} skipped by rule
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
