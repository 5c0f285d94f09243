<script lang="ts">
  import { messageOf } from '../../errors';
  import { renameHolding, type Holding } from '../../training/housekeeping';
  import { library } from '../library.svelte';

  const {
    holding,
    small = false,
  }: { holding: Pick<Holding, 'kind' | 'id' | 'name'>; small?: boolean } = $props();
  let dialog: HTMLDialogElement;
  let name = $state<string>();
  let error = $state<string>();

  function open(): void {
    name = holding.name;
    error = undefined;
  }

  async function save(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    try {
      await renameHolding(holding, name ?? '');
      await library.changed();
      name = undefined;
    } catch (failure) {
      error = messageOf(failure);
    }
  }

  $effect(() => {
    if (name === undefined) dialog.close();
    else if (!dialog.open) dialog.showModal();
  });
</script>

<button class={{ small }} aria-label="Rename {holding.name}" onclick={open}>Rename</button>
<dialog bind:this={dialog} aria-label="Rename" onclose={() => (name = undefined)}>
  {#if name !== undefined}
    <form class="stack" onsubmit={save}>
      <label class="field">
        <span>New name</span><input required size="32" bind:value={name} />
      </label>
      {#if error}<p class="error" role="alert">{error}</p>{/if}
      <div class="row">
        <button class="primary">Save</button>
        <button type="button" onclick={() => (name = undefined)}>Cancel</button>
      </div>
    </form>
  {/if}
</dialog>

<style>
  dialog {
    border: 1px solid var(--line);
    border-radius: 10px;
    background: var(--card);
    color: var(--text);
    text-align: left;
    white-space: normal;
  }
</style>
