<!-- Says where work will be computed. -->
<script lang="ts">
  import {
    chooseBackend,
    findAdapter,
    isSoftware,
    type BackendChoice,
  } from '../engine/chooseBackend';

  /** `gaveUp` is whether the GPU has failed its check. */
  const { choice, gaveUp }: { choice: BackendChoice; gaveUp: boolean } = $props();

  async function describe(chosen: BackendChoice, failed: boolean): Promise<string> {
    if (chosen === 'wasm' || failed) return 'On the CPU (WASM)';
    if ((await chooseBackend(chosen)) === 'wasm') return 'No GPU found: on the CPU';
    const adapter = await findAdapter();
    if (!adapter) return 'WebGPU is chosen, but there is none';
    return isSoftware(adapter) ? 'On WebGPU, emulated' : 'On WebGPU';
  }
</script>

{#await describe(choice, gaveUp) then text}<span class="tag">{text}</span>{/await}
