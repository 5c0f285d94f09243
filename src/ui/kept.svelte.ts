// What a person has typed or chosen. It outlasts its screen and a reload, and goes with the tab.

// eslint-disable-next-line svelte/prefer-svelte-reactivity -- nothing is drawn from the map itself
const states = new Map<string, object>();

/** The same reactive object for every call with this name. It must hold nothing but JSON. */
export function kept<State extends object>(name: string, initial: State): State {
  const known = states.get(name);
  if (known) return known as State;
  const key = `docstring-lab/${name}`;
  const state = $state({
    ...initial,
    ...(JSON.parse(sessionStorage.getItem(key) ?? '{}') as object),
  });
  $effect.root(() => {
    $effect(() => {
      const text = JSON.stringify(state);
      try {
        sessionStorage.setItem(key, text);
      } catch {
        // Over the quota, it still outlasts the screen. An older value must not come back in its place.
        sessionStorage.removeItem(key);
      }
    });
  });
  states.set(name, state);
  return state;
}
