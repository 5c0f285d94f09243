// What webgpu-llm 0.1.0 has. Its own declarations are not exported, and name methods that it lacks.
declare module 'webgpu-llm/llm' {
  export class LLMEngine {
    init(): Promise<this>;
  }

  export class Model {
    constructor(engine: LLMEngine, config: Record<string, number | string>);
    allocate(): void;
    allocActivations(): void;
    allocBackward(): void;
    importWeights(tensors: { name: string; data: Float32Array }[]): void;
    _refreshF16Weights(): void;
    forwardLoss(tokens: Uint32Array, targets: Uint32Array, rowStarts: Uint32Array): Promise<number>;
    backward(tokens: Uint32Array, accumulate: boolean): Promise<void>;
    step(settings: Record<string, number>, windows: number): Promise<void>;
  }
}
