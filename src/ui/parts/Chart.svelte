<!-- Styled by attributes alone, so that the SVG stands by itself when it is saved. -->
<script lang="ts">
  import { download } from '../files';
  import { compact } from '../format';
  import { scaleOf, type Series } from './chart';

  interface Props {
    title: string;
    across: string;
    series: Series[];
    rules?: { at: number; label: string }[];
    /** Kept in the saved file. */
    note?: string;
  }

  const { title, across, series, rules = [], note }: Props = $props();
  let width = $state(480);
  let svg: SVGSVGElement;
  const [LEFT, TOP, BOTTOM] = [44, 10, 190];

  const all = $derived(series.flatMap(({ points }) => points));
  const x = $derived(
    scaleOf(
      all.map(([value]) => value),
      LEFT,
      width - 14,
    ),
  );
  const y = $derived(
    scaleOf(
      all.map(([, value]) => value),
      BOTTOM,
      TOP,
    ),
  );
  const named = $derived(series.filter(({ name }) => name));
  const perLine = $derived(
    Math.max(
      1,
      Math.floor(width / (34 + 6.6 * Math.max(...named.map(({ name }) => name.length), 1))),
    ),
  );
  const height = $derived(BOTTOM + 40 + 18 * Math.ceil(named.length / perLine));

  function pathOf({ points, mark }: Series): string {
    const steps = points.map(([a, b], index) => {
      const [px, py] = [x.at(a).toFixed(1), y.at(b).toFixed(1)];
      if (mark === 'dots') return `M${px} ${py}h0`;
      return mark === 'bars'
        ? `${index ? `H${px}` : `M${px} ${BOTTOM}`}V${py}`
        : `${index ? 'L' : 'M'}${px} ${py}h0`;
    });
    return steps.join('');
  }
</script>

<figure class="stack" bind:clientWidth={width}>
  <figcaption class="row apart">
    <h3>{title}</h3>
    <button
      class="small"
      aria-label="Save as SVG: {title}"
      onclick={() => download(`${title}.svg`, new XMLSerializer().serializeToString(svg))}
    >
      SVG
    </button>
  </figcaption>
  <svg
    bind:this={svg}
    viewBox="0 0 {width} {height}"
    role="img"
    font-family="sans-serif"
    font-size="11"
    fill="currentColor"
  >
    <title>{title}</title>
    {#if note}<desc>{note}</desc>{/if}
    {#each y.ticks as tick (tick)}
      <path d="M{LEFT} {y.at(tick)}H{width - 14}" stroke="currentColor" opacity="0.15" />
      <text x={LEFT - 6} y={y.at(tick) + 4} text-anchor="end">{compact(tick)}</text>
    {/each}
    {#each x.ticks as tick (tick)}<text x={x.at(tick)} y={BOTTOM + 15} text-anchor="middle">
        {compact(tick)}
      </text>{/each}
    <text x={(width + LEFT) / 2} y={BOTTOM + 30} text-anchor="middle">{across}</text>
    {#each rules as { at, label }, index (index)}
      <path
        d="M{x.at(at)} {TOP}V{BOTTOM}"
        stroke="currentColor"
        stroke-dasharray="3 3"
        opacity="0.45"
      />
      <text transform="translate({x.at(at) + 4} {TOP}) rotate(90)">{label}</text>
    {/each}
    {#each series as one, index (index)}
      <path
        d={pathOf(one)}
        fill={one.mark === 'bars' ? one.colour : 'none'}
        fill-opacity="0.3"
        stroke={one.colour}
        stroke-opacity={one.mark === 'faint' ? 0.35 : one.mark === 'dots' ? 0.6 : 1}
        stroke-width={one.mark === 'dots' ? 4 : one.mark ? 1.2 : 2.2}
        stroke-linecap="round"
        stroke-linejoin="round"
      />
    {/each}
    {#each named as { name, colour }, index (index)}
      <g
        transform="translate({4 + ((index % perLine) * width) / perLine} {BOTTOM +
          50 +
          18 * Math.floor(index / perLine)})"
      >
        <rect y="-8" width="10" height="10" rx="2" fill={colour} />
        <text x="15">{name}</text>
      </g>
    {/each}
  </svg>
</figure>

<style>
  figure {
    gap: 0.3rem;
  }
  svg {
    width: 100%;
    color: var(--quiet);
  }
</style>
