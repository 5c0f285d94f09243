<script lang="ts">
  import { download } from '../files';
  import { createChart, heightOf, svgOf } from './draw';
  import Legend from './Legend.svelte';
  import type { Plot } from './series';

  interface Props {
    plot: Plot;
    /** The run or the data that it is of, which its file and saved title begin with. */
    subject: string;
    /** Kept in the saved file. */
    note?: string;
    /** The names of the series to leave out, where several charts share a legend. */
    hidden?: string[];
  }

  const { plot, subject, note, hidden }: Props = $props();
  let ownHidden = $state<string[]>([]);
  let width = $state(480);
  let isZoomed = $state(false);
  let chart: ReturnType<typeof createChart> | undefined;
  const shown = $derived({
    ...plot,
    series: plot.series.filter(({ name }) => !(hidden ?? ownHidden).includes(name)),
  });

  function attach(element: HTMLElement) {
    const made = createChart(element, (zoomed) => (isZoomed = zoomed));
    chart = made;
    $effect(() => made.show(shown, width));
    return made.dispose;
  }

  const save = () =>
    download(`${subject} ${plot.title}.svg`, svgOf(shown, `${subject}: ${plot.title}`, note));
</script>

<figure class="stack" bind:clientWidth={width}>
  <figcaption class="row apart">
    <h3>{plot.title}</h3>
    <span class="row">
      {#if isZoomed}<button
          class="small"
          aria-label="Show all: {plot.title}"
          onclick={() => chart?.resetZoom()}
        >
          Show all
        </button>{/if}
      {#if !plot.x.labels && !plot.y.labels}
        <button
          class="small"
          title="Or hold Ctrl and scroll, and drag to move"
          aria-label="Zoom: {plot.title}"
          onclick={() => chart?.zoomIn()}
        >
          Zoom
        </button>
      {/if}
      <button class="small" aria-label="Save as SVG: {plot.title}" onclick={save}>SVG</button>
    </span>
  </figcaption>
  <div role="img" aria-label={plot.title}>
    <!-- ECharts takes every turn of the wheel, and the page must still scroll. -->
    <div
      style:height="{heightOf(plot)}px"
      onwheelcapture={(event) => event.ctrlKey || event.stopPropagation()}
      {@attach attach}
    ></div>
  </div>
  {#if !hidden && !plot.y.labels}<Legend series={plot.series} bind:hidden={ownHidden} />{/if}
</figure>

<style>
  figure {
    gap: 0.3rem;
  }
  figcaption span {
    gap: 0.3rem;
  }
  [role='img'] {
    overflow: hidden;
    color: var(--quiet);
  }
</style>
