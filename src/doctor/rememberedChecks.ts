// The outcomes of checks, which hold for one version of the lab, one browser or Node, and one adapter.

import { version } from '../../package.json';
import { describeAdapter } from '../engine/chooseBackend';
import { platform } from '../platform/platform';
import type { Check } from './check';

export type RememberedChecks = [key: string, check: Check][];

/** `subgroups` is set where a run has overruled the trial. */
export const keyOf = (adapter: GPUAdapter, subgroups?: boolean): string =>
  JSON.stringify([
    version,
    describeAdapter(adapter),
    platform().name,
    [...adapter.features].sort(),
    subgroups,
  ]);

export const listChecks = () => platform().memo.entries() as Promise<RememberedChecks>;

export const recallCheck = async (key: string): Promise<Check | undefined> =>
  new Map(await listChecks()).get(key);

/** With a full disk, an adapter is simply checked again next time. */
export const rememberChecks = (checks: RememberedChecks): Promise<void> =>
  platform()
    .memo.add(checks)
    .catch(() => undefined);

export const forgetChecks = (): Promise<void> =>
  platform()
    .memo.clear()
    .catch(() => undefined);
