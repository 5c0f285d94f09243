<!-- Takes files and folders that are dropped anywhere on the screen. -->
<script lang="ts">
  import type { Picked } from '../../../workers/setup';
  import { droppedFiles } from '../files';

  const { onpick }: { onpick: (picked: Picked[]) => void } = $props();

  async function take(event: DragEvent): Promise<void> {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    const picked = await droppedFiles(event.dataTransfer);
    if (picked.length > 0) onpick(picked);
  }
</script>

<svelte:window ondragover={(event) => event.preventDefault()} ondrop={take} />
