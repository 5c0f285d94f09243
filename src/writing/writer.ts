// A model, loaded to write docstrings.
import type { Tokenizer } from '../data/tokenizer/tokenizer';
import { searchInOrder } from '../decoding/beamSearch';
import { openDecoding } from '../decoding/generationConfig';

import type { Decoding } from '../decoding/settings';

import { preprocessingOf, type Preprocessing } from '../model/files/config';
import { hasDecoder, openModel, type ModelFiles, type SavedModel } from '../model/files/open';
import type { ModelLoader } from '../model/loader';
import type { Model } from '../model/model';
import { Prompter } from '../model/prompt';
import { buildModel } from '../model/spec';
import type { Subject } from '../python/functions';
import { loadParser } from '../python/parser';
import { Drafting, UNREAD, type Draft, type Extent } from './drafting';
import { placesIn, type Gap } from './gaps';
import { polished } from './polish';

export interface WriteOptions {
  /** In place of the model's own settings. */
  decoding?: Partial<Decoding>;
  /** How much to write of the docstring at this index. By default, all of one that will be offered. */
  extent?: (index: number) => Extent;
  /** Is shown the earliest unfinished docstring as it grows. */
  watch?: (index: number, draft: Draft) => void;
  /** May throw to cancel. */
  afterStep?: () => Promise<void>;
}

export interface DraftOptions extends Pick<WriteOptions, 'decoding'> {
  /** Whether to finish the docstrings that would be withheld too. */
  all?: boolean;
}

export class Writer {
  private constructor(
    readonly files: ModelFiles,
    readonly model: Model,
    readonly tokenizer: Tokenizer,
    readonly preprocessing: Preprocessing,
    readonly decoding: Decoding,
    readonly prompter: Prompter,
    /** Changes whenever what it writes would. */
    readonly identity: () => Promise<unknown>,
  ) {}

  static async open(files: ModelFiles, loader: ModelLoader): Promise<Writer> {
    const { folder } = files;
    const saved = await openModel(files);
    if (!hasDecoder(saved)) {
      throw new Error(
        `${folder.label} has no trained decoder, so it cannot write. Start an experiment from it, and use one of its arms.`,
      );
    }
    return Writer.around(await loader.load(saved, buildModel), files, saved);
  }

  /** For a model that is on the device already. */
  static async around(model: Model, files: ModelFiles, saved: SavedModel): Promise<Writer> {
    const decoding = await openDecoding(files.folder);
    const preprocessing = preprocessingOf(saved);
    const prompter = new Prompter(await loadParser(), saved.tokenizer, preprocessing);
    const identity = async () => [
      await saved.baseHash(),
      await saved.adapterHash(),
      preprocessing,
      decoding,
    ];
    return new Writer(files, model, saved.tokenizer, preprocessing, decoding, prompter, identity);
  }

  /** Yields a few at a time, in order. No subject's code may have its docstring. */
  async *writeAll(
    subjects: readonly Subject[],
    options: WriteOptions = {},
  ): AsyncGenerator<Drafting[]> {
    const { extent, watch, afterStep } = options;
    const decoding = { ...this.decoding, ...options.decoding };
    const draftings = subjects.map(
      (subject, index) => new Drafting(this, subject, decoding, extent?.(index)),
    );
    const requests = draftings.map((drafting, index) =>
      drafting.request(watch && ((draft) => watch(index, draft))),
    );
    let done = 0;
    for await (const { length } of searchInOrder(
      this.model,
      requests,
      decoding,
      this.tokenizer.stopping,
      afterStep,
    )) {
      yield draftings.slice(done, done + length);
      done += length;
    }
  }

  /** The same for a project's gaps, in words that its linters accept. Not all of them need the model. */
  async *draftAll(
    gaps: readonly Gap[],
    { decoding, all }: DraftOptions,
    watch?: WriteOptions['watch'],
  ): AsyncGenerator<Draft[]> {
    const { writesSections } = this.prompter;
    const isRead = (gap: Gap) =>
      gap.stale ? writesSections && placesIn(gap).length > 0 : writesSections || !gap.scope;
    const indices = [...gaps.keys()].filter((index) => isRead(gaps[index]));
    const options: WriteOptions = {
      decoding,
      extent(at) {
        const { stale, summaryOnly } = gaps[indices[at]];
        if (summaryOnly) return 'summary';
        return all || stale ? 'whole' : 'offered';
      },
      watch: watch && ((at, draft) => watch(indices[at], draft)),
    };
    const subjects = indices.map((index) => gaps[index].stale?.subject ?? gaps[index]);
    const unread = (gap: Gap) =>
      polished(gap, {
        text: '',
        confidence: gap.stale ? 1 : 0,
        descriptions: {},
        withheld: UNREAD,
      });
    let done = 0;
    for await (const some of this.writeAll(subjects, options)) {
      const drafts: Draft[] = [];
      for (const { draft } of some) {
        for (; !isRead(gaps[done]); done++) drafts.push(unread(gaps[done]));
        drafts.push(polished(gaps[done++], draft));
      }
      yield drafts;
    }
    if (done < gaps.length) yield gaps.slice(done).map(unread);
  }

  async write(subject: Subject, options?: WriteOptions): Promise<Drafting> {
    const written = [];
    for await (const some of this.writeAll([subject], options)) written.push(...some);
    return written[0];
  }
}
