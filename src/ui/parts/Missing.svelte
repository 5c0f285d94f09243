<!-- Stands where a link leads to something that is gone. -->
<script lang="ts">
  const { what }: { what: string } = $props();
</script>

<p class="notice" role="status">
  The {what} that this link names is not in this browser. It may have been deleted.
</p>
