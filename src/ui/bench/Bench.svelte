<script lang="ts">
  import { SIZES, TASKS, type Case } from '../../bench/cases';
  import { benchTable, type BenchReport, type BenchRequest } from '../../bench/results';
  import { toMarkdown } from '../../training/report/formats';
  import { download } from '../files';
  import { Job } from '../job.svelte';
  import Heading from '../parts/Heading.svelte';
  import Select from '../parts/Select.svelte';
  import Status from '../parts/Status.svelte';
  import Table from '../parts/Table.svelte';
  import { toggled } from '../parts/toggled';
  import { session } from '../session.svelte';
  import { runBench } from './runBench';

  const job = new Job();
  const sizes = Object.entries(SIZES).map(([value, { architecture }]) => ({
    value,
    label: `${value}: width ${architecture.width}, ${architecture.encoderLayers} + ${architecture.decoderLayers} layers`,
  }));
  const backends = [
    { value: '', label: 'WebGPU and WASM' },
    { value: 'webgpu', label: 'WebGPU' },
    { value: 'wasm', label: 'WASM' },
  ];
  const precisions = [
    { value: 'auto', label: 'Mixed, where the GPU has f16' },
    { value: 'f32', label: 'f32, like the peers' },
  ];
  let size = $state('micro');
  let backend = $state('');
  let precision = $state('auto');
  let tasks = $state<Case['task'][]>([...TASKS]);
  let report = $state.raw<BenchReport>();

  function start(): void {
    const request = {
      quick: size === 'micro',
      sizes: [size],
      tasks: TASKS.filter((task) => tasks.includes(task)),
      precision,
      backends: backend ? [backend] : undefined,
    } as BenchRequest;
    void job.run('Starting', async (signal) => {
      const show = (sofar: BenchReport, doing: string) =>
        ([report, job.doing] = [{ ...sofar }, `Timing ${doing}`]);
      report = { ...(await runBench(request, show, signal)) };
    });
  }
</script>

<Heading
  title="Benchmark"
  about="The same model and batch of 8 rows on the lab, on stock TensorFlow.js and on jax-js, one after another on this machine."
/>
<section class="card">
  <div class="row fields">
    <Select label="Model" choices={sizes} bind:value={size} />
    <Select label="Backend" choices={backends} bind:value={backend} />
    <Select label="The lab's precision" choices={precisions} bind:value={precision} />
    <button
      class="primary"
      disabled={!!job.doing || !!session.active || tasks.length === 0}
      onclick={start}
    >
      Run the benchmark
    </button>
  </div>
  <div class="row" role="group" aria-label="Tasks">
    {#each TASKS as task (task)}<label>
        <input
          type="checkbox"
          bind:checked={() => tasks.includes(task), (on) => (tasks = toggled(tasks, task, on))}
        />
        {task}
      </label>{/each}
  </div>
  <p class="quiet">
    A result counts only if its loss starts and falls as the lab's does. Without a GPU, keep to the
    micro model on WebGPU. Other work on this machine skews the figures.
  </p>
  <Status {job} cancellable />
</section>

{#if report}
  {const table = $derived(benchTable(report))}
  <Table {table}>
    <button
      class="small"
      onclick={() => download('benchmark.json', JSON.stringify(report, null, 2))}
    >
      JSON
    </button>
    <button class="small" onclick={() => download('benchmark.md', toMarkdown(table))}>
      Markdown
    </button>
  </Table>
  {#each report.notFinished as one (one)}<p class="quiet">
      {one.subject} did not finish {one.case}: {one.reason}.
    </p>{/each}
{/if}
