<script lang="ts">
  import { count } from '../format';

  let { page = $bindable(), total, size }: { page: number; total: number; size: number } = $props();
</script>

<div class="row">
  <span class="quiet">
    {total === 0
      ? 'No rows'
      : `${count(page * size + 1)} to ${count(Math.min(total, (page + 1) * size))} of ${count(total)}`}
  </span>
  <button class="small" disabled={page === 0} onclick={() => page--}>Previous</button>
  <button class="small" disabled={(page + 1) * size >= total} onclick={() => page++}>Next</button>
</div>
