<script lang="ts">
  import { SIZES, TASKS, type Case } from '../../bench/cases';
  import { benchTable, type BenchReport, type BenchRequest } from '../../bench/results';
  import { toMarkdown } from '../../training/report/formats';
  import { download } from '../files';
  import { jobs } from '../jobs.svelte';
  import { kept } from '../kept.svelte';
  import Heading from '../parts/Heading.svelte';
  import JobStatus from '../parts/JobStatus.svelte';
  import Select from '../parts/Select.svelte';

  import Table from '../parts/Table.svelte';
  import { toggled } from '../parts/toggled';
  import { linkTo } from '../route.svelte';
  import { session } from '../session.svelte';
  import { runBench } from './runBench';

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
  const bench = kept('benchmark', {
    size: 'micro',
    backend: '',
    precision: 'auto',
    tasks: [...TASKS] as Case['task'][],
    report: undefined as BenchReport | undefined,
  });
  const { report } = $derived(bench);

  function start(): void {
    const { size, backend, precision, tasks } = bench;
    const request = {
      quick: size === 'micro',
      sizes: [size],
      tasks: TASKS.filter((task) => tasks.includes(task)),
      precision,
      backends: backend ? [backend] : undefined,
    } as BenchRequest;
    void jobs.run({ kind: 'benchmark', title: 'Benchmark', link: linkTo('bench') }, async (job) => {
      const show = (soFar: BenchReport, doing: string) => {
        bench.report = structuredClone(soFar);
        job.show(`timing ${doing}`);
      };
      bench.report = await runBench(request, show, job.signal);
      return 'Its table is under Benchmark.';
    });
  }
</script>

<Heading
  title="Benchmark"
  about="The same model and batch of 8 rows on the lab, on stock TensorFlow.js and on jax-js, one after another on this machine."
/>
<section class="card">
  <div class="row fields">
    <Select label="Model" choices={sizes} bind:value={bench.size} />
    <Select label="Backend" choices={backends} bind:value={bench.backend} />
    <Select label="The lab's precision" choices={precisions} bind:value={bench.precision} />
    <button
      class="primary"
      disabled={jobs.isRunning('benchmark') || !!session.active || bench.tasks.length === 0}
      onclick={start}
    >
      Run the benchmark
    </button>
  </div>
  <div class="row" role="group" aria-label="Tasks">
    {#each TASKS as task (task)}<label>
        <input
          type="checkbox"
          bind:checked={
            () => bench.tasks.includes(task), (on) => (bench.tasks = toggled(bench.tasks, task, on))
          }
        />
        {task}
      </label>{/each}
  </div>
  <p class="quiet">
    A result counts only if its loss starts and falls as the lab's does. Without a GPU, keep to the
    micro model on WebGPU. Other work on this machine skews the figures.
  </p>
  <JobStatus kinds={['benchmark']} />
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
