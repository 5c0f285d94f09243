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

/** `lanes` by `lanes` threads share a tile of `tile` by `tile` sums. */
export interface StagedKernel {
  kind: 'staged';
  tile: number;
  lanes: 8 | 16;
}

export type MatmulKernel = { kind: 'direct'; tile: 8 } | StagedKernel | SubgroupKernel;

export interface Tuning {
  /** Whether threads share a row's work. Barriers are emulated at great cost on a CPU. */
  teams: boolean;
  /** A product takes the first that it has `leastTiles` of, or else the last. None changes a result. */
  matmul: MatmulKernel[];
  leastTiles: number;
  /** Takes over the products that it can do. It rounds differently. */
  subgroups?: SubgroupKernel;
}

const LARGE: StagedKernel = { kind: 'staged', tile: 128, lanes: 16 };
const MEDIUM: StagedKernel = { kind: 'staged', tile: 64, lanes: 8 };
const FEW_REGISTERS: StagedKernel = { kind: 'staged', tile: 64, lanes: 16 };
const SMALL: StagedKernel = { kind: 'staged', tile: 32, lanes: 8 };

export const TUNINGS = {
  hardware: { teams: true, matmul: [LARGE, FEW_REGISTERS, SMALL], leastTiles: 128 },
  'small workgroups': { teams: true, matmul: [MEDIUM, SMALL], leastTiles: 128 },
  'few registers': { teams: true, matmul: [FEW_REGISTERS, SMALL], leastTiles: 128 },
  software: { teams: false, matmul: [{ kind: 'direct', tile: 8 }], leastTiles: 0 },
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
        // Its operands must fit the 16 KiB of workgroup memory that every adapter has.
        tile: type === 'f16' ? 64 : 32,
        shape: { componentType, resultComponentType, M, N, K },
        subgroupSize: subgroupMaxSize,
      },
    ];
  });
}
