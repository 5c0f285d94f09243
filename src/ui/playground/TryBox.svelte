<!-- An editor, and what each of some models writes for it as it changes. -->
<script lang="ts">
  import { proxy } from 'comlink';
  import type { Snippet } from 'svelte';
  import type { Decoding } from '../../decoding/settings';
  import { messageOf } from '../../errors';
  import type { Explanation, Mark } from '../../writing/explain';
  import { kept } from '../kept.svelte';
  import type { Choice } from '../library.svelte';
  import { useWriter } from '../writing';
  import Answer from './Answer.svelte';
  import Editor from './Editor.svelte';
  import { EXAMPLES } from './examples';

  const {
    models,
    decoding,
    children,
  }: { models: Choice[]; decoding: Partial<Decoding>; children?: Snippet<[Decoding | undefined]> } =
    $props();
  const TYPING_MILLISECONDS = 120;
  const write = useWriter();
  const draft = kept('function', { text: EXAMPLES['Load settings'] });
  let marks = $state.raw<Mark[]>([]);
  let answers = $state.raw<Partial<Record<string, Explanation | string>>>({});
  /** The docstring that a model is in the middle of. */
  let streamed = $state.raw<{ model: string; text: string }>();
  let newest = 0;

  // As text, so that a list that is rebuilt the same does not ask again.
  const request = $derived(JSON.stringify([models.map(({ value }) => value), decoding]));
  const first = $derived(answers[models.at(0)?.value ?? '']);

  async function ask(
    ticket: number,
    code: string,
    [names, changes]: [string[], Partial<Decoding>],
  ): Promise<void> {
    for (const name of names) {
      const show = (soFar: string) => {
        if (ticket === newest && !isDone) streamed = { model: name, text: soFar };
      };
      let isDone = false;
      const answer = await write((api) =>
        api.explain(ticket, name, code, changes, proxy(show)),
      ).catch(messageOf);
      isDone = true;
      if (ticket !== newest) return;
      streamed = undefined;
      answers = { ...answers, [name]: answer };
    }
  }

  $effect(() => {
    const asked = [++newest, draft.text, JSON.parse(request)] as Parameters<typeof ask>;
    marks = [];
    const timer = setTimeout(() => void ask(...asked), newest === 1 ? 0 : TYPING_MILLISECONDS);
    return () => clearTimeout(timer);
  });
</script>

<div class="columns">
  <div class="card">
    <div class="row" role="group" aria-label="Examples">
      {#each Object.entries(EXAMPLES) as [name, code] (name)}
        <button
          class="small"
          aria-pressed={draft.text === code}
          onclick={() => (draft.text = code)}
        >
          {name}
        </button>
      {/each}
    </div>
    <Editor bind:text={draft.text} {marks} />
    <p class="quiet">Point at a word of a summary to see the code that it attended to.</p>
    {@render children?.(typeof first === 'object' ? first.decoding : undefined)}
  </div>
  <div class="stack">
    {#each models as { value, label }, index (index)}
      <Answer
        {label}
        answer={answers[value]}
        soFar={streamed?.model === value ? streamed.text : undefined}
        open={models.length === 1}
        onlook={(lit) => (marks = lit)}
      />
    {:else}
      <p class="notice">Choose a model.</p>
    {/each}
  </div>
</div>
