<!-- A project's definitions, file by file. They are read only once the list is opened. -->
<script lang="ts">
  import { readLines } from '../../storage/files';

  import type { Review, SourceFile } from '../../writing/review';
  import Pager from '../parts/Pager.svelte';

  const { review }: { review: Review } = $props();
  const SIZE = 15;
  let files = $state.raw<SourceFile[]>([]);
  let page = $state(0);
</script>

<details
  ontoggle={async () =>
    files.length > 0 ||
    (files = (await readLines<SourceFile>(review, 'sources')).filter(
      ({ definitions }) => definitions.length > 0,
    ))}
>
  <summary>Definitions by file</summary>
  <Pager bind:page total={files.length} size={SIZE} />
  {#each files.slice(page * SIZE, (page + 1) * SIZE) as { path, definitions } (path)}
    <details>
      <summary>
        <code>{path}</code>
        <span class="quiet">
          {definitions.filter(({ docstring }) => docstring !== null).length} of {definitions.length} documented
        </span>
      </summary>
      {#each definitions as { index, name, docstring, leftFor } (index)}
        <p>
          <code>{name}</code>
          <span class={docstring === null ? 'tag' : 'quiet'}>
            {docstring?.split('\n')[0] ?? (leftFor ? `left alone (${leftFor})` : 'no docstring')}
          </span>
        </p>
      {/each}
    </details>
  {/each}
</details>

<style>
  details details {
    margin: 0.3rem 0 0 1rem;
  }
</style>
