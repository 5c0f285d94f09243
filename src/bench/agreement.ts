// Whether a peer did the same work as the lab. Each check returns what differs, or nothing.

/** Half precision moves a loss by less than this share of it. */
const LOSS_TOLERANCE = 0.01;
/** Adam's first step follows each gradient's sign, which rounding decides where the gradient is tiny. */
const CHANGE_TOLERANCE = 0.2;
/** A task that learns nothing repeats its figure to within this share of it. */
const REPEAT_TOLERANCE = 1e-5;
/**
 * Greedy outputs part for good at the first close call that rounding decides differently. On
 * SmolLM2-360M, llama.cpp shared 83% of the lab's text, and an export with one int8 scale for all
 * activations 15%.
 */
const LEAST_SHARED_TEXT = 1 / 3;

/** The losses, or best scores, of a task's first two runs. */
export type Checks = [number, number];

/** One step moves a loss by less than its tolerance, so the change is compared too. */
export function compareChecks(peer: Checks, lab: Checks): string | undefined {
  const size = Math.abs(lab[0]);
  const labChange = lab[1] - lab[0];
  const peerChange = peer[1] - peer[0];
  const startsAlike = Math.abs(peer[0] - lab[0]) <= LOSS_TOLERANCE * size;
  const changesAlike =
    Math.abs(peerChange - labChange) <=
    CHANGE_TOLERANCE * Math.abs(labChange) + REPEAT_TOLERANCE * size;
  if (startsAlike && changesAlike) return undefined;
  return `its figures, ${peer.join(' and ')}, differ from the lab's, ${lab.join(' and ')}`;
}

/** The share of the lab's text that the peer wrote too, counting each output up to its first difference. */
export function sharedText(peer: readonly string[], lab: readonly string[]): number {
  let shared = 0;
  let total = 0;
  lab.forEach((text, row) => {
    const other = peer.at(row) ?? '';
    let same = 0;
    while (same < text.length && text[same] === other[same]) same++;
    shared += same;
    total += text.length;
  });
  return shared / total;
}

export function compareTexts(peer: readonly string[], lab: readonly string[]): string | undefined {
  const share = sharedText(peer, lab);
  if (share >= LEAST_SHARED_TEXT) return undefined;
  return `it wrote only ${Math.round(100 * share)}% of the lab's text`;
}
