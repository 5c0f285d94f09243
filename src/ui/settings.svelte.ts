// Preferences of this browser. None of them is part of an experiment.
import { DEFAULT_HUB } from '../data/hub/client';
import type { BackendChoice } from '../engine/chooseBackend';

interface Settings {
  theme: 'system' | 'light' | 'dark';
  backend: BackendChoice;
  hub: string;
  checkpointSeconds: number;
}

const KEY = 'docstring-lab/settings';
const DEFAULTS: Settings = {
  theme: 'system',
  backend: 'auto',
  hub: DEFAULT_HUB,
  checkpointSeconds: 30,
};

export const settings = $state({
  ...DEFAULTS,
  ...(JSON.parse(localStorage.getItem(KEY) ?? '{}') as Partial<Settings>),
});

export function saveSettings(): void {
  localStorage.setItem(KEY, JSON.stringify(settings));
}
