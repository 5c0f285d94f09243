<script lang="ts">
  import { outputNames, predictionsCsv } from '../../training/report/formats';
  import type { TestRow } from '../../training/report/report';
  import { download } from '../files';
  import { kept } from '../kept.svelte';
  import Pager from '../parts/Pager.svelte';
  import Scroll from '../parts/Scroll.svelte';
  import Select from '../parts/Select.svelte';

  /** `subject` names the run or runs that they are of. */
  const { rows, subject }: { rows: TestRow[]; subject: string } = $props();
  const SIZE = 6;
  const view = kept('test rows', { ahead: '', behind: '', query: '' });
  const names = $derived(outputNames(rows[0]));
  const systems = $derived(names.map((value) => ({ value, label: value })));
  const ahead = $derived(names.indexOf(view.ahead));
  const behind = $derived(Math.max(0, names.indexOf(view.behind)));
  const lead = ({ outputs }: TestRow) =>
    ahead < 0 ? 0 : outputs[ahead].rougeL - outputs[behind].rougeL;
  const shown = $derived(
    rows
      .filter(({ code, reference }) =>
        `${code} ${reference}`.toLowerCase().includes(view.query.toLowerCase()),
      )
      .sort((a, b) => lead(b) - lead(a)),
  );
  let page = $state(0);
</script>

<section class="card">
  <div class="row apart">
    <h2>Every test row (Table 4.2)</h2>
    <button
      class="small"
      onclick={() => download(`${subject} predictions.csv`, predictionsCsv(rows))}
    >
      Predictions as CSV
    </button>
  </div>

  <div class="row fields apart">
    <div class="row fields" oninput={() => (page = 0)}>
      <Select
        label="First the rows where"
        choices={[{ value: '', label: '(as they come)' }, ...systems]}
        bind:value={() => names[ahead] ?? '', (name) => (view.ahead = name)}
      />
      {#if ahead >= 0}<Select
          label="does better than"
          choices={systems}
          bind:value={() => names[behind], (name) => (view.behind = name)}
        />{/if}
      <label class="field">
        <span>Search</span><input type="search" bind:value={view.query} />
      </label>
    </div>
    <Pager bind:page total={shown.length} size={SIZE} />
  </div>
  {#each shown.slice(page * SIZE, (page + 1) * SIZE) as row (row)}
    {const best = $derived(Math.max(...row.outputs.map(({ rougeL }) => rougeL)))}
    <article class="columns">
      <Scroll label="Code of {row.name}" height="14rem"><pre class="code">{row.code}</pre></Scroll>
      <table>
        <thead>
          <tr><th>Reference</th><td>{row.reference}</td><th class="figure">ROUGE-L</th></tr>
        </thead>
        <tbody>
          {#each row.outputs as { prediction, rougeL }, index (index)}
            <tr>
              <th scope="row">{names[index]}</th><td>{prediction}</td><td
                class={['figure', { good: rougeL === best && best > 0 }]}
              >
                {rougeL.toFixed(2)}
              </td>
            </tr>
          {/each}
        </tbody>
      </table>
    </article>
  {/each}
</section>

<style>
  article {
    padding-top: 0.8rem;
    border-top: 1px solid var(--line);
  }
  th,
  td {
    padding-block: 0.2rem;
    overflow-wrap: anywhere;
  }
  th:first-child {
    width: 28%;
    min-width: 0;
  }
  .good {
    font-weight: 700;
  }
</style>
