// Takes a contrastive loss over a whole logical batch, however small the micro-batches are. If there
// are several, each is embedded once to find the loss, and again to take its share of the gradient.
// This is GradCache: https://arxiv.org/abs/2101.06983
import { allocate, download, scoped, type Matrix } from '../../engine/matrix';
import type { ContrastiveLoss } from '../../engine/ops/contrastive';
import { fill, rowNumbers, scatterAdd } from '../../engine/ops/rows';
import type { Pass } from '../../engine/pass';
import { Tape } from '../../engine/tape';
import { passOf, type StepOptions } from './objective';

export interface Contrast<Pair> {
  parts: readonly Pair[][];
  /** Matrices whose rows, one after another, are the part's anchors and then its positives. */
  embed: (pass: Pass, part: Pair[]) => Matrix[];
  lossOf: (vectors: Matrix) => ContrastiveLoss;
}

type Visit = (matrix: Matrix, own: Int32Array, inBatch: Int32Array) => void;

/** Says where the rows of one part's matrices lie among all anchors and then all positives. */
function eachMatrix(
  parts: readonly unknown[][],
  index: number,
  matrices: Matrix[],
  visit: Visit,
): void {
  const first = parts.slice(0, index).flat().length;
  const pairs = parts.flat().length;
  const size = parts[index].length;
  let done = 0;
  for (const matrix of matrices) {
    const own = rowNumbers(matrix.rows);
    visit(
      matrix,
      own,
      own.map((row) => first + done + row + (done + row < size ? 0 : pairs - size)),
    );
    done += matrix.rows;
  }
}

function gather<Pair>({ parts }: Contrast<Pair>, embedPart: (index: number) => Matrix[]): Matrix {
  const embedded = parts.map((_, index) => scoped(() => embedPart(index)));
  const vectors = allocate(2 * parts.flat().length, embedded[0][0].columns);
  fill(vectors, 0);
  embedded.forEach((matrices, index) => {
    eachMatrix(parts, index, matrices, (matrix, from, to) => {
      scatterAdd(matrix, vectors, { from, to });
    });
  });
  return vectors;
}

export function contrastiveForward<Pair>(
  contrast: Contrast<Pair>,
  pass: Pass,
): Promise<Float32Array> {
  return scoped(() =>
    download(
      contrast.lossOf(gather(contrast, (index) => contrast.embed(pass, contrast.parts[index])))
        .losses,
    ),
  );
}

export function contrastiveForwardBackward<Pair>(
  contrast: Contrast<Pair>,
  step: StepOptions,
  weight = 1,
): Promise<Float32Array> {
  const { parts, embed, lossOf } = contrast;
  const tape = new Tape();
  const embedPart = (index: number, learning: boolean) =>
    embed(passOf(step, index, learning ? tape : undefined), parts[index]);
  return scoped(() => {
    const only = parts.length === 1 ? embedPart(0, true) : undefined;
    const { losses, gradient } = lossOf(
      gather(contrast, (index) => only ?? embedPart(index, false)),
    );
    parts.forEach((_, index) => {
      scoped(() => {
        eachMatrix(parts, index, only ?? embedPart(index, true), (matrix, to, from) => {
          scatterAdd(gradient, tape.accumulator(matrix), {
            from,
            to,
            weights: new Float32Array(to.length).fill(weight * step.lossScale),
          });
        });
        tape.backward();
      });
    });
    return download(losses);
  });
}
