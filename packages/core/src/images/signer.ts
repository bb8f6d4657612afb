import { createHmac, createSecretKey, type KeyObject, randomBytes } from 'node:crypto';
import { MB } from '@freshet/base/bytes';
import { type Database, secrets } from '@freshet/db';
import { like } from 'drizzle-orm';
import { LRUCache } from 'lru-cache';
import { isSameSecret, type Keyring } from '../secrets/index.ts';
import type { ImageSize } from './resize.ts';

export const IMAGE_ROUTE = '/images/';

interface SignedImage {
  source: string;
  size: ImageSize;
}

export interface ImageSigner {
  /** The absolute proxy URL of an image's thumbnail; empty for no image. */
  proxyUrl(source: string): string;
  /** The same for a picture in a body. */
  pictureUrl(source: string): string;
  /** The image that a proxy URL's path names, if any key signed it. */
  verify(path: string): SignedImage | undefined;
}

/** It is signed with the source, so a URL for one size gives no other. */
const SIZE_PREFIX: Record<ImageSize, string> = { thumbnail: '', large: 'large/' };
const VERIFIED_BYTES = 4 * MB;

function pathOf(key: KeyObject, { source, size }: SignedImage): string {
  const signature = createHmac('sha256', key)
    .update(SIZE_PREFIX[size] + source)
    .digest('base64url');
  return `${IMAGE_ROUTE}${SIZE_PREFIX[size]}${signature}/${Buffer.from(source).toString('base64url')}`;
}

/** Whole paths are compared, because decoding forgives stray characters, and one image must not have many URLs. */
function imageSignedIn(path: string, keys: KeyObject[]): SignedImage | undefined {
  const image: SignedImage = {
    source: Buffer.from(path.slice(path.lastIndexOf('/') + 1), 'base64url').toString(),
    size: path.startsWith(IMAGE_ROUTE + SIZE_PREFIX.large) ? 'large' : 'thumbnail',
  };
  const given = Buffer.from(path);
  return keys.some((key) => isSameSecret(Buffer.from(pathOf(key, image)), given)) ? image : undefined;
}

interface KeyStore {
  db: Database;
  keyring: Keyring;
}

/** If none can be decrypted, another is made beside them. Should they be readable again, all of them verify. */
async function storedKeys({ db, keyring }: KeyStore): Promise<string[]> {
  for (;;) {
    const rows = await db.select().from(secrets).where(like(secrets.name, 'image_key%')).orderBy(secrets.name);
    const readable = rows.filter(({ value }) => keyring.canOpen(value));
    if (readable.length > 0) return readable.map(({ value }) => keyring.open(value));
    const name = rows.length === 0 ? 'image_key' : `${rows.at(-1)?.name}_next`;
    const value = keyring.seal(randomBytes(32).toString('base64url'));
    await db.insert(secrets).values({ name, value }).onConflictDoNothing();
  }
}

/** The first key signs, and all verify. With none listed, one is made once and kept in the database. */
export async function loadImageSigner(
  store: KeyStore,
  listed: string[],
  publicUrl: () => string,
): Promise<ImageSigner> {
  const keys = (listed.length > 0 ? listed : await storedKeys(store)).map((key) => createSecretKey(key, 'utf8'));
  const [signingKey] = keys;
  if (!signingKey) throw new Error('the database returned no image key');
  const urlOf = (size: ImageSize) => (source: string) => source && publicUrl() + pathOf(signingKey, { source, size });
  // Checking a signature costs more than the rest of serving an image from memory.
  const verified = new LRUCache<string, SignedImage>({
    maxSize: VERIFIED_BYTES,
    sizeCalculation: (_, path) => 2 * path.length + 200,
  });
  return {
    proxyUrl: urlOf('thumbnail'),
    pictureUrl: urlOf('large'),
    verify(path) {
      const known = verified.get(path);
      if (known) return known;
      const image = imageSignedIn(path, keys);
      if (image) verified.set(path, image);
      return image;
    },
  };
}
