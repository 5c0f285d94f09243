// How much the browser lets the lab store, and whether it will keep it. Not every browser tells.
const { storage } = navigator as { storage?: StorageManager };

/** Chrome hides the disk's size, and always reports this much to spare. */
const NOMINAL_ROOM = 10 * 2 ** 30;

export interface Space {
  usage?: number;
  /** Undefined unless it is the real limit. */
  quota?: number;
  persisted: boolean;
}

export async function measureSpace(): Promise<Space> {
  const { usage, quota } = (await storage?.estimate()) ?? {};
  const isNominal = Math.abs((quota ?? 0) - (usage ?? 0) - NOMINAL_ROOM) < 2 ** 20;
  return {
    usage,
    quota: isNominal ? undefined : quota,
    persisted: (await storage?.persisted()) ?? false,
  };
}

/** A browser may otherwise clear it all when the disk is low, and Safari after a week unused. */
export const askToKeep = async (): Promise<boolean> =>
  (await storage?.persist().catch(() => false)) ?? false;
