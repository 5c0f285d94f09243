// Tabs tell each other when they have changed what is stored.
const channel = new BroadcastChannel('storage changes');

export const tellTabs = (): void => channel.postMessage(null);

export function onChangeElsewhere(listener: () => unknown): void {
  channel.addEventListener('message', listener);
}
