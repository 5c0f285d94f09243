<script lang="ts">
  import type { Explanation, Mark } from '../../writing/explain';
  import { counted, percent } from '../format';
  import Tokens from '../parts/Tokens.svelte';

  const {
    label,
    answer,
    soFar,
    open,
    onlook,
  }: {
    label: string;
    answer?: Explanation | string;
    /** What it has written of a newer answer. */
    soFar?: string;
    open: boolean;
    onlook: (marks: Mark[]) => void;
  } = $props();
  // Markup's own white space would be trimmed.
  const SPACE = ' ';
</script>

<section class="card" aria-label={label}>
  <div class="row apart">
    <h2>{label}</h2>
    {#if typeof answer === 'object' && soFar === undefined}<span class="tag">
        {percent(answer.candidates[0].confidence)} confident
      </span>{/if}
  </div>
  {#if soFar !== undefined}
    <pre class="code docstring" aria-busy="true">{soFar}</pre>
  {:else if typeof answer !== 'object'}
    <p class={answer ? 'notice' : 'quiet'} role="status">{answer ?? 'Loading the model…'}</p>
  {:else}
    <p class="summary" data-testid="summary">
      {#each answer.words.filter(({ text }) => text) as { text, marks }, index (index)}
        <button
          onpointerenter={() => onlook(marks)}
          onfocus={() => onlook(marks)}
          onpointerleave={() => onlook([])}
          onblur={() => onlook([])}
        >
          {text}
        </button>{SPACE}
      {/each}
    </p>
    {#if answer.functions > 1}<p class="notice">
        This is about <code>{answer.name}</code>, the first of {answer.functions} functions here. Project
        documents them all.
      </p>{/if}
    {#if answer.withheld}<p class="notice">
        A project's review would leave this out, for {answer.withheld}.
      </p>{/if}
    {#if answer.docstring?.includes('\n')}<pre
        class="code docstring"
        data-testid="docstring">{answer.docstring}</pre>{/if}
    {#if answer.reference}
      {const { text, rougeL, smoothedBleu } = $derived(answer.reference)}
      <div>
        <p>Reference: {text}</p>
        <p class="quiet">
          Hidden from the model. ROUGE-L {rougeL.toFixed(2)}, smoothed BLEU-4 {smoothedBleu.toFixed(
            1,
          )}.
        </p>
      </div>
    {/if}
    {#if answer.shortened}<p class="notice">
        The function was shortened to fit: the model read its beginning, and what it returns and
        raises.
      </p>{/if}
    {#if answer.unread > 0}<p class="notice">
        The function was cut off: the model did not read its last {counted(answer.unread, 'token')}.
      </p>{/if}
    <details {open}>
      <summary>The beam's candidates</summary>
      <table>
        <thead><tr><th>Summary</th><th class="figure">Score</th></tr></thead>
        <tbody>
          {#each answer.candidates as { text, score }, index (index)}
            <tr><td>{text}</td><td class="figure">{score.toFixed(3)}</td></tr>
          {/each}
        </tbody>
      </table>
    </details>
    <details>
      <summary>What the model read</summary>
      <Tokens {...answer} />
    </details>
  {/if}
</section>

<style>
  .summary {
    font-size: 1.35rem;
  }
  .summary button {
    margin: 0 -0.12em;
    padding: 0 0.12em;
    border: 0;
    background: none;
    cursor: help;
    user-select: text;
    white-space: pre;
  }
  .summary button:hover,
  .summary button:focus {
    background: rgb(245 170 30 / 0.35);
  }
</style>
