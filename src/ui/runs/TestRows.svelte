<script lang="ts">
  import { readLines } from '../../storage/files';
  import { predictionsCsv } from '../../training/report/formats';
  import type { Report, TestRow } from '../../training/report/report';
  import { systemName } from '../../training/report/tables';
  import type { Run } from '../../training/run';
  import { download } from '../files';
  import { Job } from '../job.svelte';
  import Pager from '../parts/Pager.svelte';
  import Scroll from '../parts/Scroll.svelte';
  import Select from '../parts/Select.svelte';
  import Status from '../parts/Status.svelte';
  import { onMount } from 'svelte';

  const { run, report }: { run: Run; report: Report } = $props();
  const SIZE = 6;
  const job = new Job();
  let rows = $state.raw<TestRow[]>([]);
  let [ahead, behind, query] = $state(['', '0', '']);
  onMount(() =>
    job.run('Reading the rows', async () => (rows = await readLines<TestRow>(run, 'rows'))),
  );

  const systems = $derived(
    rows.at(0)?.outputs.map((output, index) => ({
      value: String(index),
      label: systemName(output, report),
    })) ?? [],
  );
  const lead = ({ outputs }: TestRow) =>
    ahead ? outputs[Number(ahead)].rougeL - outputs[Number(behind)].rougeL : 0;
  const shown = $derived(
    rows
      .filter(({ code, reference }) =>
        `${code} ${reference}`.toLowerCase().includes(query.toLowerCase()),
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
      disabled={rows.length === 0}
      onclick={() => download('predictions.csv', predictionsCsv(report, rows))}
    >
      Predictions as CSV
    </button>
  </div>
  <Status {job} />
  <div class="row fields apart">
    <div class="row fields" oninput={() => (page = 0)}>
      <Select
        label="First the rows where"
        choices={[{ value: '', label: '(as they come)' }, ...systems]}
        bind:value={ahead}
      />
      {#if ahead}<Select label="does better than" choices={systems} bind:value={behind} />{/if}
      <label class="field"><span>Search</span><input type="search" bind:value={query} /></label>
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
              <th scope="row">{systems[index].label}</th><td>{prediction}</td><td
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
  }
  .good {
    font-weight: 700;
  }
</style>
