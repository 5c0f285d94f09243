// Picks the matrix kernels for a GPU by timing each on a layer's products.
import { gpuDevice } from '../../webgpu/device';
import { TUNINGS, type Tuning } from '../../webgpu/tuning';
import { flopRate, freeProducts, layerProducts } from './rate';

/** Subgroup matrices round differently, so they must win by more than timing noise could give. */
const SUBGROUP_MARGIN = 1.25;

/** Operations per second on a micro-batch's feed-forward layer, at CodeBERT's size. */
async function layerRate(): Promise<number> {
  const products = layerProducts(1024, 768, 3072, gpuDevice().info.halfPrecision);
  try {
    return await flopRate(products);
  } finally {
    freeProducts(products);
  }
}

/** `measure` gives the speed of the device's present tuning. Whether that is right is checked elsewhere. */
export async function runTrial(measure = layerRate): Promise<Tuning> {
  const device = gpuDevice();
  const before = device.tuning;
  async function attempt(tuning: Tuning) {
    device.tuning = tuning;
    // A shader that this adapter cannot compile must only lose the trial.
    device.backend.device.pushErrorScope('validation');
    const rate = await measure();
    return { tuning, rate: (await device.backend.device.popErrorScope()) ? 0 : rate };
  }
  try {
    const plain = [];
    for (const tuning of Object.values(TUNINGS))
      if (tuning.teams) plain.push(await attempt(tuning));
    const [best] = plain.sort((a, b) => b.rate - a.rate);
    const subgroups = device.subgroupKernels.at(0);
    const withSubgroups = subgroups && (await attempt({ ...best.tuning, subgroups }));
    return withSubgroups && withSubgroups.rate > SUBGROUP_MARGIN * best.rate
      ? withSubgroups.tuning
      : best.tuning;
  } finally {
    device.tuning = before;
    device.trim();
  }
}
