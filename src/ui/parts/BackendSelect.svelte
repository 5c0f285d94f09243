<script lang="ts">
  import { settings } from '../settings.svelte';
  import Select from './Select.svelte';

  const choices = [
    { value: 'auto', label: 'The GPU, if there is one' },
    { value: 'webgpu', label: 'WebGPU, even if emulated' },
    { value: 'wasm', label: 'The CPU (WASM)' },
  ];
</script>

<Select label="Compute on" {choices} bind:value={settings.backend} />
