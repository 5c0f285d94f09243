// Files that ship with the lab. Each entry point says how to read them: over HTTP, or from disk.
type AssetReader = (path: string) => Promise<Uint8Array<ArrayBuffer>>;

let reader: AssetReader | undefined;

export function setAssetReader(read: AssetReader): void {
  reader = read;
}

export function fetchAssetsFrom(base: URL): void {
  setAssetReader(async (path) => {
    const response = await fetch(new URL(path, base));
    if (!response.ok)
      throw new Error(`The lab's file ${path} did not load (HTTP ${response.status}).`);
    return new Uint8Array(await response.arrayBuffer());
  });
}

/** `path` is relative to public/. */
export function readAsset(path: string): ReturnType<AssetReader> {
  if (!reader) throw new Error('No asset reader is set.');
  return reader(path);
}
