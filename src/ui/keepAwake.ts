/** Returns what lets go. A browser drops a wake lock when the tab is hidden, so it is taken again on each return. */
export function keepAwake(): () => void {
  const locks: Promise<WakeLockSentinel | undefined>[] = [];
  const take = () => {
    if (!document.hidden && 'wakeLock' in navigator)
      locks.push(navigator.wakeLock.request().catch(() => undefined));
  };
  take();
  document.addEventListener('visibilitychange', take);
  return () => {
    document.removeEventListener('visibilitychange', take);
    for (const lock of locks) void lock.then((held) => held?.release());
  };
}
