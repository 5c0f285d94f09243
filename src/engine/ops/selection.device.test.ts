import * as tf from '@tensorflow/tfjs';
import { expect, test } from 'vitest';
import { download, upload } from '../matrix';
import { randomIds } from '../testing/cases';
import { describeKernels, expectClose, normals, onPlainBackend } from '../testing/compare';

import { infoNceLoss, tripletLoss } from './contrastive';
import { topK } from './topK';

function softmax(values) {
  const total = values.reduce((sum, value) => sum + Math.exp(value), 0);
  return Array.from(values, (value) => Math.exp(value) / total);
}

describeKernels('ops that choose', () => {
  test.each([false, true])(
    'the top tokens that go on, and that end, are the sorted, penalised log-probabilities (copying: %s)',
    async (copying) => {
      const beams = 3;
      const vocabulary = 131;
      const sourceLength = 70;
      const k = 4;
      const endIds = [2, 17, 39, 64, 66, 130];
      const logits = normals(beams * vocabulary, 1);
      const scores = normals(beams * sourceLength, 2);
      const gate = normals(beams, 3);
      const sourceIds = randomIds(sourceLength, 40);
      const history = randomIds(beams * 30, 40, 'history');
      const expected = Array.from(gate, (gateLogit, beam) => {
        const row = (values, size) => values.subarray(beam * size, (beam + 1) * size);
        const generate = copying ? 1 / (1 + Math.exp(-gateLogit)) : 1;
        const mixed = softmax(row(logits, vocabulary)).map((p) => p * generate);
        softmax(row(scores, sourceLength)).forEach(
          (p, j) => (mixed[sourceIds[j]] += p * (1 - generate)),
        );
        const ranked = mixed
          .map((p, id) => [Math.log(p) * (row(history, 30).includes(id) ? 1.2 : 1), id])
          .sort((a, b) => b[0] - a[0]);
        return [false, true].flatMap((ends) =>
          ranked.filter(([, id]) => endIds.includes(id) === ends).slice(0, k),
        );
      });
      const copy = {
        scores: upload(scores, sourceLength),
        gate: upload(gate),
        sourceIds: upload(sourceIds),
        ranges: upload(Int32Array.of(0, sourceLength, 0, sourceLength, 0, sourceLength), 2),
      };
      const onDevice = upload(history, 30);
      const best = topK(upload(logits, vocabulary), copying ? copy : undefined, onDevice, {
        k,
        endIds,
        bestColumn: 7,
        repetitionPenalty: 1.2,
      });
      expectClose(await download(best), expected.flat(2), 1e-6);
      const after = new Int32Array((await download(onDevice)).buffer);
      expect(expected.map((_, beam) => after[30 * beam + 7])).toEqual(
        expected.map(([[, id]]) => id),
      );
    },
  );

  test.each(['preferred', 'semi-hard', 'hardest'])(
    'triplet loss is the hinge on cosine distances, with the %s negative',
    async (choice) => {
      const pairs = 7;
      const width = 67;
      const margin = 0.1;
      const vectors = normals(2 * pairs * width, 'vectors');
      const preferences = normals(2 * pairs * pairs, 'preferences').map((value, at) =>
        at % pairs === Math.floor(at / (2 * pairs)) ? 0 : Math.abs(value),
      );
      const [losses, gradient] = await onPlainBackend(() => {
        let rowLosses;
        const slope = tf.grad((x) => {
          const units = x.div(x.square().sum(1, true).sqrt());
          const distances = tf.sub(1, units.slice(0, pairs).matMul(units, false, true));
          const signs = distances.arraySync().map((row, i) => {
            const allowed = [...row.keys()].filter((c) => preferences[2 * pairs * i + c] > 0);
            const farther = allowed
              .filter(
                (c) => choice === 'hardest' || (choice === 'semi-hard' && row[c] > row[pairs + i]),
              )
              .sort((a, b) => row[a] - row[b]);
            const negative =
              farther[0] ??
              allowed.sort(
                (a, b) => preferences[2 * pairs * i + b] - preferences[2 * pairs * i + a],
              )[0];
            return row.map((_, c) => Number(c === pairs + i) - Number(c === negative));
          });
          const hinge = distances.mul(signs).sum(1).add(margin).relu();
          rowLosses = hinge.dataSync();
          return hinge.mean();
        })(tf.tensor2d(vectors, [2 * pairs, width]));
        return [rowLosses, slope.dataSync()];
      });
      const actual = tripletLoss(upload(vectors, width), preferences, { margin, choice });
      expect(losses.some((loss) => loss > 0)).toBe(true);
      expectClose(await download(actual.losses), losses);
      expectClose(await download(actual.gradient), gradient);
    },
  );

  test('InfoNCE is the cross-entropy of scaled cosines, both ways', async () => {
    const pairs = 5;
    const width = 67;
    const vectors = normals(2 * pairs * width, 'vectors');
    const repel = (a, b) => a + b !== 3;
    const [losses, gradient] = await onPlainBackend(() => {
      let rowLosses;
      const slope = tf.grad((x) => {
        const [anchors, positives] = x.div(x.square().sum(1, true).sqrt()).split(2);
        const barred = tf
          .eye(pairs)
          .arraySync()
          .map((row, a) => row.map((_, b) => (a === b || repel(a, b) ? 0 : -1e4)));
        const logits = anchors.matMul(positives, false, true).div(0.05).add(barred);
        const both = tf.concat(
          [logits, logits.transpose()].map((side) =>
            side.logSoftmax().mul(tf.eye(pairs)).sum(1).neg(),
          ),
        );
        rowLosses = both.dataSync();
        return both.mean();
      })(tf.tensor2d(vectors, [2 * pairs, width]));
      return [rowLosses, slope.dataSync()];
    });
    const actual = infoNceLoss(upload(vectors, width), repel, 0.05);
    expectClose(await download(actual.losses), losses);
    expectClose(await download(actual.gradient), gradient);
  });
});
