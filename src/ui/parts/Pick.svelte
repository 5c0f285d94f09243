<script lang="ts">
  import type { Picked } from '../../../workers/setup';
  import { pickedFrom } from '../files';

  const {
    label,
    folder = false,
    accept,
    onpick,
  }: {
    label: string;
    folder?: boolean;
    accept?: string;
    onpick: (picked: Picked[]) => void;
  } = $props();

  function take({ currentTarget: input }: { currentTarget: HTMLInputElement }): void {
    const picked = pickedFrom(input.files ?? []);
    input.value = '';
    if (picked.length > 0) onpick(picked);
  }
</script>

<label class="button">
  {label}
  <input
    class="unseen"
    type="file"
    multiple={!accept}
    {accept}
    webkitdirectory={folder}
    onchange={take}
  />
</label>

<style>
  label {
    position: relative;
  }
  label:has(:focus-visible) {
    outline: 2px solid var(--accent);
    outline-offset: 2px;
  }
</style>
