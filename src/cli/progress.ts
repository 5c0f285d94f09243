// Progress on stderr: one line that is rewritten in a terminal, and a line now and then in a log.
const LOG_EVERY_MILLISECONDS = 10_000;
let last = { topic: '', at: 0 };

/** Names and paths come from other people's files, and must not steer the terminal. */
export const printable = (text: string): string => text.replace(/\p{Cc}/gu, ' ');

export function endProgress(): void {
  if (process.stderr.isTTY && last.topic) process.stderr.write('\n');
  last = { topic: '', at: 0 };
}

export function showProgress(line: string): void {
  const [topic] = line.split(':');
  if (!line) return;
  if (topic !== last.topic) endProgress();
  if (process.stderr.isTTY)
    process.stderr.write(`\r${printable(line).slice(0, process.stderr.columns - 1)}\x1b[K`);
  else if (Date.now() - last.at > LOG_EVERY_MILLISECONDS)
    process.stderr.write(`${printable(line)}\n`);
  else return;
  last = { topic, at: Date.now() };
}

export function warn(line: string): void {
  endProgress();
  process.stderr.write(`${printable(line)}\n`);
}
