let last: Promise<unknown> = Promise.resolve();

/** All models share one device, which a loss in TensorFlow.js borrows, so their jobs take turns. */
export function inTurn<Result>(work: () => Result | Promise<Result>): Promise<Result> {
  const result = last.then(work);
  last = result.catch(() => undefined);
  return result;
}
