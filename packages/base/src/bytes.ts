export const KB = 1024;
export const MB = 1024 * KB;
export const GB = 1024 * MB;

/** A size as settings spell it, such as `5MB`, unless a `gap` is to stand before the unit. */
export function formatSize(bytes: number, gap = ''): string {
  const [unit, size] = Object.entries({ GB, MB, KB }).find(([, size]) => bytes >= size) ?? ['B', 1];
  return `${Number((bytes / size).toFixed(1))}${gap}${unit}`;
}

/** The same memory, not a copy. */
export const bufferOf = (bytes: Uint8Array): Buffer => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
