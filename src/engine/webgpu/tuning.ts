// The ways in which kernels can be shaped to suit an adapter.
interface SubgroupShape extends Record<'M' | 'N' | 'K', number> {
  componentType: string;
  resultComponentType: string;
}

export interface SubgroupKernel {
  kind: 'subgroup';
  tile: number;
  shape: SubgroupShape;
  subgroupSize: number;
}

export type MatmulKernel = { kind: 'direct' | 'staged'; tile: number } | SubgroupKernel;

export interface Tuning {
  /** Threads that share one row of a reduction. */
  rowLanes: 1 | 64;
  matmul: MatmulKernel;
  /** Takes over the products that it can do. */
  subgroups?: SubgroupKernel;
}

/** Barriers are emulated at great cost on a CPU, while a GPU needs them to coalesce its reads. */
export const TUNINGS = {
  hardware: { rowLanes: 64, matmul: { kind: 'staged', tile: 64 } },
  'few registers': { rowLanes: 64, matmul: { kind: 'staged', tile: 32 } },
  software: { rowLanes: 1, matmul: { kind: 'direct', tile: 8 } },
} satisfies Record<string, Tuning>;

export const SUBGROUP_FEATURES = ['subgroups', 'chromium-experimental-subgroup-matrix'];

/** The kernel shares a tile among a known number of subgroups, and sums in 32 bits. */
export function subgroupKernels({ info, features }: GPUAdapter): SubgroupKernel[] {
  const {
    subgroupMatrixConfigs = [],
    subgroupMinSize,
    subgroupMaxSize,
  } = info as GPUAdapterInfo & { subgroupMatrixConfigs?: SubgroupShape[] };
  if (
    !SUBGROUP_FEATURES.every((name) => features.has(name)) ||
    subgroupMinSize !== subgroupMaxSize ||
    subgroupMaxSize < 8 ||
    subgroupMaxSize > 64
  )
    return [];
  const types = features.has('shader-f16') ? ['f16', 'f32'] : ['f32'];
  return types.flatMap((type) => {
    const found = subgroupMatrixConfigs.find(
      ({ componentType, resultComponentType, M, N, K }) =>
        componentType === type &&
        resultComponentType === 'f32' &&
        [M, N, K].every((side) => side === 8 || side === 16),
    );
    if (!found) return [];
    const { componentType, resultComponentType, M, N, K } = found;
    return [
      {
        kind: 'subgroup' as const,
        tile: 32,
        shape: { componentType, resultComponentType, M, N, K },
        subgroupSize: subgroupMaxSize,
      },
    ];
  });
}
