// The outcomes of checks, which hold for one version of the lab, one browser and one adapter.
import { clear, createStore, entries, get, setMany } from 'idb-keyval';
import { version } from '../../package.json';
import { describeAdapter } from '../engine/chooseBackend';
import type { Check } from './check';

export type RememberedChecks = [key: string, check: Check][];

const store = () => createStore('docstring-lab-tuning', 'trials');

/** `subgroups` is set where a run has overruled the trial. */
export const keyOf = (adapter: GPUAdapter, subgroups?: boolean): string =>
  JSON.stringify([
    version,
    describeAdapter(adapter),
    navigator.userAgent,
    [...adapter.features].sort(),
    subgroups,
  ]);

export const recallCheck = (key: string): Promise<Check | undefined> => get(key, store());

export const listChecks = (): Promise<RememberedChecks> => entries(store());

/** With a full disk, an adapter is simply checked again next time. */
export const rememberChecks = (checks: RememberedChecks): Promise<void> =>
  setMany(checks, store()).catch(() => undefined);

export const forgetChecks = (): Promise<void> => clear(store());
