import decodeBmp from 'decode-bmp';
import sharp from 'sharp';

export const ICO_SIGNATURE = '\0\0\x01\0';

const HEADER_BYTES = 6;
const ENTRY_BYTES = 16;
/** The format's own limit. A bitmap is decoded on the main thread, so one that claims to be larger is refused. */
const MAX_SIDE = 256;

/** The largest picture in a favicon.ico, as PNG. libvips cannot open these, and many sites have no other icon. */
export async function largestInIco(ico: Buffer): Promise<Buffer> {
  const entries = Array.from({ length: ico.readUInt16LE(4) }, (_, index) => {
    const at = HEADER_BYTES + index * ENTRY_BYTES;
    return {
      width: ico.readUInt8(at) || MAX_SIDE,
      depth: ico.readUInt16LE(at + 6),
      size: ico.readUInt32LE(at + 8),
      offset: ico.readUInt32LE(at + 12),
    };
  });
  const [best] = entries.sort((a, b) => b.width - a.width || b.depth - a.depth);
  if (!best) throw new Error('the icon holds no picture');
  const picture = ico.subarray(best.offset, best.offset + best.size);
  if (picture.toString('latin1', 0, 4) === '\x89PNG') return picture;

  // The stated height covers the picture and its mask.
  if (picture.readUInt32LE(4) > MAX_SIDE || picture.readUInt32LE(8) > 2 * MAX_SIDE)
    throw new Error('the icon is too large');
  const { data, width, height } = decodeBmp(picture, { icon: true });
  return sharp(data, { raw: { width, height, channels: 4 } })
    .png()
    .toBuffer();
}
