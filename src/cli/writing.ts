// Opens the engine in this process, for the commands that write or embed.
import { Writing } from '../api/writing';
import { onNotice } from '../doctor/notices';
import { openChecked } from '../doctor/openChecked';
import type { BackendChoice } from '../engine/chooseBackend';
import type { DeviceInfo } from '../engine/device';
import type { Bits } from '../model/declarations';
import { findOnDisk } from './diskModels';
import { endProgress, warn } from './progress';

export interface EngineOptions {
  backend: BackendChoice;
  bits?: Bits;
}

export async function withDevice<Result>(
  backend: BackendChoice,
  work: (device: DeviceInfo) => Promise<Result>,
): Promise<Result> {
  const stopListening = onNotice(({ text }) => warn(text));
  try {
    return await work(await openChecked(backend));
  } finally {
    stopListening();
    endProgress();
  }
}

export function withWriting<Result>(
  { backend, bits }: EngineOptions,
  work: (writing: Writing, device: DeviceInfo) => Promise<Result>,
): Promise<Result> {
  return withDevice(backend, (device) => work(new Writing(findOnDisk, bits), device));
}
