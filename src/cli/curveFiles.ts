// Keeps an --out folder's curves.csv and TensorBoard files up to date while its runs go on.
import { appendFileSync, mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CURVE_COLUMNS, curveCells, type CurveRow } from '../training/report/curves';
import { toCsv } from '../training/report/formats';
import { fileNamer } from '../training/runNames';
import { scalarEvent, versionEvent } from './tensorBoard';

const EVENTS = /^events\.out\.tfevents\.\d+\.docstring-lab$/;

/** One run's event files: a folder for each arm, so that TensorBoard lays the arms over each other. */
class EventFiles {
  private readonly files = new Map<string, string>();
  private readonly written = new Set<string>();
  private readonly nameFolder = fileNamer();

  constructor(private readonly folder: string) {}

  /** TensorBoard reads on from where it was, so new rows are appended. */
  add(rows: readonly CurveRow[]): void {
    const seconds = Date.now() / 1000;
    const keyOf = ({ arm, stage, name, step }: CurveRow) =>
      JSON.stringify([arm, stage, name, step]);
    const fresh = rows.filter((row) => !this.written.has(keyOf(row)));
    for (const [arm, ofArm] of Map.groupBy(fresh, (row) => row.arm)) {
      const events = ofArm.map(({ stage, name, step, value }) =>
        scalarEvent(seconds, `${stage}/${name}`, step, value),
      );
      appendFileSync(this.files.get(arm) ?? this.begin(arm, seconds), Buffer.concat(events));
    }
    for (const row of fresh) this.written.add(keyOf(row));
  }

  /** An earlier command's file may hold steps that were lost since, so it is replaced. */
  private begin(arm: string, seconds: number): string {
    const folder = join(this.folder, this.nameFolder(arm));
    mkdirSync(folder, { recursive: true });
    for (const name of readdirSync(folder)) if (EVENTS.test(name)) rmSync(join(folder, name));
    const file = join(folder, `events.out.tfevents.${Math.floor(seconds)}.docstring-lab`);
    writeFileSync(file, versionEvent(seconds));
    this.files.set(arm, file);
    return file;
  }
}

export class CurveFiles {
  private readonly events = new Map<string, EventFiles>();

  /** `runs` holds the curves of the folder's runs so far, by name. */
  constructor(
    private readonly out: string,
    private readonly runs: Map<string, CurveRow[]>,
  ) {}

  update(run: string, rows: CurveRow[]): void {
    this.runs.set(run, rows);
    const cells = [...this.runs].flatMap(([name, ofRun]) => curveCells(name, ofRun));
    // A reader never finds the file half written.
    const path = join(this.out, 'curves.csv');
    writeFileSync(`${path}.part`, toCsv({ header: CURVE_COLUMNS, rows: cells }));
    renameSync(`${path}.part`, path);
    const events = this.events.get(run) ?? new EventFiles(join(this.out, 'tensorboard', run));
    this.events.set(run, events);
    events.add(rows);
  }
}
