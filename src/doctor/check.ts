// Checks a GPU against WASM, and gives up one feature after another until they agree.
import { download, scoped } from '../engine/matrix';
import { openDevice } from '../engine/openDevice';
import { matmul } from '../engine/ops/matmul';
import { layerProducts } from '../engine/ops/matmul/rate';
import { gpuDevice, type GpuSettings } from '../engine/webgpu/device';
import { messageOf } from '../errors';
import { runMicroModels, type Results } from './microModels';

export interface Attempt extends GpuSettings {
  /** The largest relative error among the results. */
  error?: number;
  /** What differed, or what went wrong. Undefined if it passed. */
  problem?: string;
}

export interface Check {
  /** In order. Only the last may have passed. */
  attempts: Attempt[];
}

/** Of a result's error over its norm. SwiftShader gives 6e-6 in f32, and lavapipe 4e-3 in f16. */
const TOLERANCE = { f32: 2e-3, f16: 4e-2 };

/** A micro model is too small to be given the larger tiles, so each is tried by itself. */
function runProducts(): Promise<Float32Array> {
  return scoped(async () => {
    const parts = await Promise.all(
      layerProducts(150, 136, 140, false).map((product) => {
        matmul(product);
        return download(product.out);
      }),
    );
    return Float32Array.from(parts.flatMap((values) => [...values]));
  });
}

function relativeError(actual: Float32Array, expected: Float32Array): number {
  let errors = 0;
  let squares = 0;
  expected.forEach((value, at) => {
    errors += (actual[at] - value) ** 2;
    squares += value ** 2;
  });
  const error = Math.sqrt(errors / squares);
  return Number.isNaN(error) ? Infinity : error;
}

async function compare(
  settings: GpuSettings,
  models: Results,
  products: Float32Array,
): Promise<Attempt> {
  const { tuning, halfPrecision } = settings;
  const errors: { name: string; error: number; tolerance: number }[] = [];
  await openDevice('webgpu', settings);
  for (const half of halfPrecision ? [false, true] : [false]) {
    const precision = half ? 'f16' : 'f32';
    for (const [name, values] of Object.entries(await runMicroModels(half))) {
      const error = relativeError(values, models[name]);
      errors.push({ name: `${name} in ${precision}`, error, tolerance: TOLERANCE[precision] });
    }
  }
  for (const kernel of tuning.matmul) {
    gpuDevice().tuning = { ...tuning, matmul: [kernel] };
    const error = relativeError(await runProducts(), products);
    errors.push({ name: `a product in tiles of ${kernel.tile}`, error, tolerance: TOLERANCE.f32 });
  }
  const wrong = errors.find(({ error, tolerance }) => error > tolerance);
  return {
    ...settings,
    error: Math.max(...errors.map(({ error }) => error)),
    problem: wrong && `the error in ${wrong.name} was ${(100 * wrong.error).toPrecision(2)}%`,
  };
}

/** The settings, then those without subgroup matrices, and then without f16 too. */
function stepsDown(settings: GpuSettings): GpuSettings[] {
  const { subgroups, ...plain } = settings.tuning;
  return [
    settings,
    ...(subgroups ? [{ ...settings, tuning: plain }] : []),
    ...(settings.halfPrecision ? [{ tuning: plain, halfPrecision: false }] : []),
  ];
}

/** Leaves some device open, so open the one that is wanted afterwards. */
export async function checkAdapter(settings: GpuSettings): Promise<Check> {
  await openDevice('wasm');
  const models = await runMicroModels(false);
  const products = await runProducts();
  const attempts: Attempt[] = [];
  for (const candidate of stepsDown(settings)) {
    const attempt = await compare(candidate, models, products).catch((error: unknown): Attempt => ({
      ...candidate,
      problem: messageOf(error).split('\n')[0],
    }));
    attempts.push(attempt);
    if (!attempt.problem) break;
  }
  return { attempts };
}

/** The settings that passed, if any did. */
export const passed = ({ attempts }: Check): GpuSettings | undefined =>
  attempts.find(({ problem }) => !problem);

/** What a user should be told, if the check gave anything up. */
export function describeStepDown(check: Check): string | undefined {
  const [first] = check.attempts;
  if (!first.problem) return undefined;
  const settings = passed(check);
  const remedy = !settings
    ? 'computes on the CPU (WASM)'
    : `uses it without ${settings.halfPrecision === first.halfPrecision ? 'subgroup matrices' : 'f16'}`;
  return `This GPU failed the lab's check: ${first.problem}. The lab ${remedy} instead. "docstring-lab doctor" prints a report.`;
}
