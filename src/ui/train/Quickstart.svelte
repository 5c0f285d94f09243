<script lang="ts">
  import { resolveExperiment } from '../../training/experiment/resolve';
  import { session } from '../session.svelte';
  import { startRun } from '../starting';
</script>

<button
  class="primary"
  disabled={!!session.active}
  onclick={() => startRun(resolveExperiment('quickstart'))}
>
  Run the quickstart experiment
</button>
