<script lang="ts">
  import { THESIS_TABLE } from '../../training/report/tables';
  import type { Run } from '../../training/run';
  import { date } from '../format';
  import { library } from '../library.svelte';
  import Heading from '../parts/Heading.svelte';
  import Scroll from '../parts/Scroll.svelte';
  import Table from '../parts/Table.svelte';
  import { toggled } from '../parts/toggled';
  import { linkTo, linkWith, route } from '../route.svelte';
  import Quickstart from '../train/Quickstart.svelte';
  import Compare from './Compare.svelte';

  const { runs }: { runs: Run[] } = $props();
  const chosen = $derived(route.query.compare?.split(',') ?? runs.slice(0, 2).map(({ id }) => id));
  const compared = $derived(runs.filter(({ id }) => chosen.includes(id)).toReversed());
  const toggle = (id: string) =>
    (location.hash = linkWith({ compare: toggled(chosen, id, !chosen.includes(id)).join() }));
  const best = ({ report }: Run, key: 'rougeL' | 'smoothedBleu', digits: number) =>
    report && Math.max(...report.arms.map(({ metrics }) => metrics[key])).toFixed(digits);
</script>

<Heading
  title="Runs"
  about="Every experiment that this browser holds. Tick some to compare them with the oldest that is ticked."
>
  <a class="button" href={linkTo('storage')}>Import or delete</a>
  <a class="button" href={linkTo('train')}>New run</a>
</Heading>

{#if runs.length === 0}
  <section class="card">
    <h2>No runs yet</h2>
    <p>
      The thesis found that both contrastive stages made its docstrings worse. The quickstart
      repeats that experiment on a tiny model, with no GPU.
    </p>
    <div>
      <Quickstart />
    </div>
  </section>
  <Table table={THESIS_TABLE} />
{:else}
  <div class="card">
    <Scroll label="Runs" height="22rem">
      <table>
        <thead>
          <tr>
            <th>Compare</th><th>Name</th><th>Status</th><th>Started</th><th>Data</th><th>
              Device
            </th><th class="figure">Best ROUGE-L</th><th class="figure">Best smoothed BLEU-4</th>
          </tr>
        </thead>
        <tbody>
          {#each runs as run (run.id)}
            {const { name, data, sweepPoint } = $derived(run.experiment)}
            <tr>
              <td>
                <input
                  type="checkbox"
                  aria-label="Compare {name}"
                  checked={chosen.includes(run.id)}
                  onchange={() => toggle(run.id)}
                />
              </td>
              <th scope="row">
                <a href={linkTo(`runs/${run.id}`)}>{name}</a>{#if sweepPoint}<a
                    class="tag"
                    href={linkTo(`runs/${run.id}`, { view: 'sweep' })}
                  >
                    sweep
                  </a>{/if}
              </th>
              <td><span class="tag {run.status}">{run.status}</span></td>
              <td><time>{date(run.createdAt)}</time></td>
              <td>{library.nameOf(data.source)}</td>
              <td>{run.device.adapter}</td>
              <td class="figure">{best(run, 'rougeL', 4)}</td>
              <td class="figure">{best(run, 'smoothedBleu', 2)}</td>
            </tr>
          {/each}
        </tbody>
      </table>
    </Scroll>
  </div>
  {#if compared.length > 1}<Compare runs={compared} />{/if}
{/if}
