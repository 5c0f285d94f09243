<!-- The space of held-out pairs, moving as an encoder trains. -->
<script lang="ts">
  import type { StageView } from '../../training/run';
  import { colourOf } from '../charts/series';
  import Scatter from './Scatter.svelte';

  const { title, frames }: { title: string; frames: NonNullable<StageView['frames']> } = $props();
  const FRAMES_PER_SECOND = 3;
  let time = $state(0);
  let playing = $state(false);

  const extent = $derived(frames.flatMap(({ layout }) => layout));
  const [before, after] = $derived([frames[Math.floor(time)], frames[Math.ceil(time)]]);
  const scene = $derived({
    extent,
    layout: before.layout.map((value, at) => value + (after.layout[at] - value) * (time % 1)),
    colours: [colourOf(0), colourOf(1)],
    groups: before.layout.map((_, point) => point % 2),
    lines: Array.from({ length: before.layout.length / 4 }, (_, pair) => ({
      from: 2 * pair,
      to: 2 * pair + 1,
      colour: '#888',
    })),
  });

  function play(): void {
    if (!(playing = !playing)) return;
    if (time >= frames.length - 1) time = 0;
    let last: number | undefined;
    requestAnimationFrame(function advance(now) {
      time = Math.min(frames.length - 1, time + ((now - (last ?? now)) / 1000) * FRAMES_PER_SECOND);
      last = now;
      if ((playing &&= time < frames.length - 1)) requestAnimationFrame(advance);
    });
  }
</script>

<section class="card">
  <h2>Replay: {title}</h2>
  <Scatter label="Replay of {title}" {scene} />
  <div class="row">
    <button class="small" onclick={play}>{playing ? 'Pause' : 'Play'}</button>
    <input
      type="range"
      aria-label="Step of {title}"
      min="0"
      max={frames.length - 1}
      step="0.05"
      bind:value={time}
    />
    <span class="quiet">step {before.step}</span>
  </div>
  <p class="quiet">Each line joins a held-out anchor (blue) to its positive (orange), by PCA.</p>
</section>

<style>
  input {
    flex: 1;
  }
</style>
