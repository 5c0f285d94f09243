// Whether a fine-tuned model takes over a review. It loads no engine, so the page may use it.
import type { Report } from '../training/report/report';

/** It must predict the validation files' docstrings better, and write those of the test files no worse. */
export function judgeFineTuning({ arms: [before, after] }: Report): {
  isBetter: boolean;
  text: string;
} {
  const isBetter =
    after.finalLoss < before.finalLoss && after.metrics.rougeL >= before.metrics.rougeL;
  const figures = `its loss went from ${before.finalLoss.toFixed(3)} to ${after.finalLoss.toFixed(3)}, and ROUGE-L from ${before.metrics.rougeL.toFixed(3)} to ${after.metrics.rougeL.toFixed(3)}`;
  return {
    isBetter,
    text: isBetter
      ? `The fine-tuned model is better on held-out files, so it took over: ${figures}.`
      : `The fine-tuned model is not better on held-out files, so it did not take over: ${figures}.`,
  };
}
