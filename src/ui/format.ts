// Numbers with their units, and a run's progress in a line.
import type { Run } from '../training/run';

export function duration(seconds: number): string {
  if (seconds < 90) return `${Math.max(1, Math.round(seconds))} s`;
  if (seconds < 5400) return `${Math.round(seconds / 60)} min`;
  return seconds < 172_800
    ? `${(seconds / 3600).toFixed(1)} h`
    : `${Math.round(seconds / 86_400)} days`;
}

export function bytes(count: number): string {
  if (count < 1e6) return `${Math.ceil(count / 1e3)} kB`;
  return count < 1e9 ? `${Math.round(count / 1e6)} MB` : `${(count / 1e9).toFixed(1)} GB`;
}

export const count = (value: number): string => Math.round(value).toLocaleString('en');
export const counted = (value: number, noun: string): string =>
  `${count(value)} ${noun}${value === 1 ? '' : 's'}`;
export const compact = (value: number): string =>
  value.toLocaleString('en', { notation: 'compact', maximumSignificantDigits: 3 });
export const percent = (share: number): string => `${Math.round(100 * share)}%`;
export const date = (time: number): string =>
  new Date(time).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });

export const shortDate = (time: number): string =>
  new Date(time).toLocaleString(undefined, {
    month: 'short',
    day: 'numeric',
    hour: 'numeric',
    minute: '2-digit',
  });

/** The share of a run's work that is done. */
export function progressOf({ stages }: Run): number {
  const total = stages.reduce((sum, { work }) => sum + work, 0);
  return (
    stages.reduce((sum, stage) => sum + (stage.work * stage.done) / stage.total, 0) / (total || 1)
  );
}

/** The part before the colon changes with the stage. */
export function describeProgress({ stages, secondsLeft, device }: Run): string {
  const stage = stages.find(({ status }) => status === 'running');
  if (!stage)
    return stages[0].status === 'waiting' ? `Running on ${device.backend}: ${device.adapter}` : '';
  const loss = stage.history?.validations.at(-1)?.loss;
  const parts = [
    stage.total > 1 ? percent(stage.done / stage.total) : (stage.note ?? 'starting'),
    loss !== undefined && `validation loss ${loss.toFixed(3)}`,
    stage.tokensPerSecond && `${count(stage.tokensPerSecond)} tokens/s`,
    secondsLeft && `about ${duration(secondsLeft)} left in all`,
  ];
  return `${stage.lane} / ${stage.title}: ${parts.filter(Boolean).join(', ')}`;
}
