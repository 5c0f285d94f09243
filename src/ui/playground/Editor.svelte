<script lang="ts">
  import type { Mark } from '../../writing/explain';
  import { createEditor } from './editor';

  let { text = $bindable(), marks }: { text: string; marks: Mark[] } = $props();

  function attach(parent: HTMLElement) {
    const editor = createEditor(parent, (typed) => (text = typed));
    $effect(() => editor.show(text, marks));
    return editor.destroy;
  }
</script>

<div {@attach attach}></div>
