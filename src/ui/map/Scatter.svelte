<script lang="ts">
  import { MediaQuery } from 'svelte/reactivity';
  import { settings } from '../settings.svelte';
  import { Camera, draw, pointNear, pointsWithin, type Place, type Scene } from './scene';

  interface Props {
    label: string;
    scene: Scene;
    /** Whether dragging draws a lasso, as it always does with Shift. */
    lassoing?: boolean;
    titleOf?: (point: number) => string;
    onhover?: (point: number | undefined) => void;
    onchoose?: (point: number | undefined) => void;
    onlasso?: (points: number[]) => void;
  }

  const { label, scene, lassoing = false, titleOf, onhover, onchoose, onlasso }: Props = $props();
  const camera = new Camera();
  const prefersDark = new MediaQuery('prefers-color-scheme: dark');
  let canvas: HTMLCanvasElement;
  let [width, height] = $state([0, 0]);
  let drag: { lasso: boolean; trail: Place[] } | undefined;
  let frame = 0;
  let tip = $state<{ text: string; place: Place }>();
  const extent = $derived(scene.extent ?? scene.layout);

  function paint(): void {
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(() => {
      const context = canvas.getContext('2d');
      Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
      context?.scale(devicePixelRatio, devicePixelRatio);
      if (context)
        draw(context, camera, scene, getComputedStyle(canvas).color, drag?.lasso ? drag.trail : []);
    });
  }

  $effect(() => camera.fit(extent, width, height));
  $effect(() => {
    void [scene, width, height, settings.theme, prefersDark.current];
    paint();
    return () => cancelAnimationFrame(frame);
  });

  const placeOf = ({ offsetX, offsetY }: MouseEvent): Place => [offsetX, offsetY];

  function hover(point: number | undefined, place: Place = [0, 0]): void {
    tip = point !== undefined && titleOf ? { text: titleOf(point), place } : undefined;
    onhover?.(point);
  }

  function onpointerdown(event: PointerEvent): void {
    canvas.setPointerCapture(event.pointerId);
    drag = { lasso: lassoing || event.shiftKey, trail: [placeOf(event)] };
  }

  function onpointermove(event: PointerEvent): void {
    const place = placeOf(event);
    if (!drag) return hover(pointNear(camera, scene.layout, place), place);
    tip = undefined;
    const [x, y] = drag.trail[drag.trail.push(place) - 2];
    if (!drag.lasso) camera.pan(place[0] - x, place[1] - y);
    paint();
  }

  function onpointerup(event: PointerEvent): void {
    const [context, [x, y]] = [canvas.getContext('2d'), placeOf(event)];
    if (drag?.trail.every((place) => Math.hypot(place[0] - x, place[1] - y) < 4))
      onchoose?.(pointNear(camera, scene.layout, [x, y]));
    else if (drag?.lasso && context)
      onlasso?.(pointsWithin(context, camera, scene.layout, drag.trail));
    drag = undefined;
    paint();
  }

  function onwheel(event: WheelEvent): void {
    // Until the map is clicked, the wheel scrolls the page.
    if (document.activeElement !== canvas && !event.ctrlKey) return;
    event.preventDefault();
    camera.zoomAt(placeOf(event), Math.exp(-event.deltaY / 400));
    paint();
  }

  function onkeydown(event: KeyboardEvent): void {
    const [x, y] = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] }[
      event.key
    ] ?? [0, 0];
    if (x || y) camera.pan(30 * x, 30 * y);
    else if ('+=-'.includes(event.key))
      camera.zoomAt([width / 2, height / 2], event.key === '-' ? 0.8 : 1.25);
    else if (event.key === '0') camera.reset();
    else return;
    event.preventDefault();
    paint();
  }
</script>

<div>
  <canvas
    bind:this={canvas}
    bind:clientWidth={width}
    bind:clientHeight={height}
    tabindex="0"
    aria-label="{label}. Arrow keys move, plus and minus zoom, and zero resets."
    {onpointerdown}
    {onpointermove}
    {onpointerup}
    onpointerleave={() => hover(undefined)}
    {onwheel}
    {onkeydown}
  ></canvas>
  {#if tip}
    <!-- It slides from the pointer's right to its left across the map, and so stays inside. -->
    <code
      role="tooltip"
      style:left="{tip.place[0]}px"
      style:top="{tip.place[1]}px"
      style:translate="{(-100 * tip.place[0]) / width}% -150%"
    >
      {tip.text}
    </code>
  {/if}
</div>

<style>
  div {
    position: relative;
  }
  code {
    position: absolute;
    max-width: 100%;
    padding: 0 0.4rem;
    overflow: hidden;
    border-radius: 4px;
    background: var(--text);
    color: var(--card);
    text-overflow: ellipsis;
    white-space: nowrap;
    pointer-events: none;
  }
  canvas {
    display: block;
    width: 100%;
    height: min(22rem, 45vh);
    border-radius: 7px;
    background: var(--sunken);
    cursor: crosshair;
    touch-action: none;
  }
</style>
