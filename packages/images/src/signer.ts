import { createHmac, createSecretKey, type KeyObject, randomBytes, timingSafeEqual } from 'node:crypto';
import { type Database, secrets } from '@freshet/db';
import { sql } from 'drizzle-orm';

export const IMAGE_ROUTE = '/images/';

export interface ImageSigner {
  /** The absolute proxy URL of an image; empty for no image. */
  proxyUrl(source: string): string;
  /** The source in a proxy URL's path, if any key signed it. */
  sourceOf(path: string): string | undefined;
}

const signatureOf = (key: KeyObject, source: string) => createHmac('sha256', key).update(source).digest('base64url');

async function storedKey(db: Database): Promise<string[]> {
  const rows = await db
    .insert(secrets)
    .values({ name: 'image_key', value: randomBytes(32).toString('base64url') })
    // A write that changes nothing, so that a copy that lost the race gets the winner's key back.
    .onConflictDoUpdate({ target: secrets.name, set: { value: sql`${secrets.value}` } })
    .returning();
  return rows.map((row) => row.value);
}

/** The first key signs, and all verify. With none listed, one is made once and kept in the database. */
export async function loadImageSigner(db: Database, listed: string[], publicUrl: () => string): Promise<ImageSigner> {
  const keys = (listed.length > 0 ? listed : await storedKey(db)).map((key) => createSecretKey(key, 'utf8'));
  const [signingKey] = keys;
  if (!signingKey) throw new Error('the database returned no image key');
  return {
    proxyUrl: (source) =>
      source &&
      `${publicUrl()}${IMAGE_ROUTE}${signatureOf(signingKey, source)}/${Buffer.from(source).toString('base64url')}`,
    sourceOf(path) {
      const [signature = '', encoded = '', ...rest] = path.slice(IMAGE_ROUTE.length).split('/');
      const decoded = Buffer.from(encoded, 'base64url');
      // Decoding forgives stray characters; one image must not have many valid URLs.
      if (rest.length > 0 || decoded.toString('base64url') !== encoded) return undefined;
      const source = decoded.toString();
      const given = Buffer.from(signature);
      const signedWith = (key: KeyObject) => {
        const expected = Buffer.from(signatureOf(key, source));
        return expected.length === given.length && timingSafeEqual(expected, given);
      };
      return keys.some(signedWith) ? source : undefined;
    },
  };
}
