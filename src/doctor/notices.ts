// How a worker tells the page, and through it the command line, that it cannot use all of the GPU.
import type { BackendName } from '../engine/device';

export interface Notice {
  text: string;
  /** What is in use. */
  backend: BackendName;
}

const CHANNEL = 'device notices';

export function announce(notice: Notice): void {
  const channel = new BroadcastChannel(CHANNEL);
  channel.postMessage(notice);
  channel.close();
}

/** Returns a function that stops listening. */
export function onNotice(listener: (notice: Notice) => void): () => void {
  const channel = new BroadcastChannel(CHANNEL);
  channel.onmessage = ({ data }: MessageEvent<Notice>) => listener(data);
  return () => channel.close();
}
