<!-- A button for each name among some series, which hides or shows them. -->
<script lang="ts">
  import { toggled } from '../parts/toggled';
  import { DASHES } from './draw';
  import { colourOf, type Series } from './series';

  let { series, hidden = $bindable() }: { series: Series[]; hidden: string[] } = $props();
  const named = $derived(
    series.filter(
      ({ name }, index) => name && series.findIndex((other) => other.name === name) === index,
    ),
  );
</script>

{#if named.length > 0}
  <div class="row" role="group" aria-label="Lines to show">
    {#each named as { name, style, mark } (name)}
      <label class="quiet">
        <input
          type="checkbox"
          bind:checked={() => !hidden.includes(name), (on) => (hidden = toggled(hidden, name, !on))}
        />
        <svg width="28" height="10" aria-hidden="true">
          <path
            d="M0 5H28"
            stroke={colourOf(style)}
            stroke-width={mark === 'bars' ? 8 : 2.5}
            stroke-dasharray={mark === 'bars' ? undefined : DASHES[style % DASHES.length].join()}
          />
        </svg>
        {name}
      </label>
    {/each}
  </div>
{/if}
