import { serve as listen } from '../server';

export async function serve({ port }: { port: number }): Promise<void> {
  await listen(port).catch((cause: unknown) => {
    // Moving to a free port would seem to lose every run.
    throw new Error(
      `Port ${port} is in use, perhaps by the lab: try http://localhost:${port}/. Your runs belong to that port, so another --port starts empty.`,
      { cause },
    );
  });
  process.stdout.write(`Docstring Lab is at http://localhost:${port}/\n`);
}
