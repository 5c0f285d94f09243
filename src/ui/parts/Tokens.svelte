<script lang="ts">
  import { counted } from '../format';

  const { read, unread }: { read: string[]; unread: number } = $props();
</script>

<pre class="code">{#each read as token, index (index)}<span>{token}</span
    >{/each}{#if unread > 0}<em> … {counted(unread, 'more token')}, cut off</em>{/if}</pre>

<style>
  span:nth-child(odd) {
    border-radius: 3px;
    background: var(--wash);
  }
  em {
    color: var(--warn);
  }
</style>
