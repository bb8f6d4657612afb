import { createCipheriv, createDecipheriv, createHmac, hash, randomBytes, timingSafeEqual } from 'node:crypto';
import type { Sealed } from '@freshet/db';
import { FetchError } from '@freshet/net';

// An encrypted secret is stored as `aes256gcm:<key id>:<nonce, ciphertext and tag in base64>`. Any other text is plain.

export const ENCRYPTED = 'aes256gcm:';
const CIPHER = 'aes-256-gcm';
const NONCE_BYTES = 12;
const TAG_BYTES = 16;
const KEY_ID_LENGTH = 12;
/** The length of the start of an encrypted secret, which names its key. */
export const LABEL_LENGTH = ENCRYPTED.length + KEY_ID_LENGTH + 1;

export const UNREADABLE_SECRET =
  'its secret was encrypted under another admin token, or a key that FRESHET_SECRET_KEYS lacks; ' +
  'give it again (for a webhook, make a new one), or have Freshet started with that token as FRESHET_PREVIOUS_ADMIN_TOKEN';

/** Its message names the setting and no key, and is fit to print as it is. */
export class SecretKeyError extends Error {
  override name = 'SecretKeyError';
}

const labelOf = (key: Buffer) =>
  `${ENCRYPTED}${createHmac('sha256', key).update('key id').digest('hex').slice(0, KEY_ID_LENGTH)}:`;

// Only here is a Sealed known to be text.
const asSealed = (text: string) => text as unknown as Sealed;
const asText = (sealed: Sealed) => sealed as unknown as string;

/** The first key encrypts, and all decrypt. With no keys, secrets are stored as they are. */
export class Keyring {
  readonly #keys: Map<string, Buffer>;
  /** How a secret that the first key encrypted begins. */
  readonly currentLabel: string | undefined;

  constructor(hexKeys: string[]) {
    const keys = hexKeys.map((hex) => Buffer.from(hex, 'hex'));
    this.#keys = new Map(keys.map((key) => [labelOf(key), key]));
    [this.currentLabel] = this.#keys.keys();
  }

  /** The same secret comes out differently each time, so sealed values cannot be compared. */
  seal(secret: string): Sealed;
  seal(secret: string | null): Sealed | null;
  seal(secret: string | null): Sealed | null {
    if (secret === null) return null;
    if (!this.currentLabel) return asSealed(secret);
    const nonce = randomBytes(NONCE_BYTES);
    const cipher = createCipheriv(CIPHER, this.#keyFor(this.currentLabel), nonce);
    const bytes = Buffer.concat([nonce, cipher.update(secret), cipher.final(), cipher.getAuthTag()]);
    return asSealed(this.currentLabel + bytes.toString('base64'));
  }

  open(sealed: Sealed): string;
  open(sealed: Sealed | null): string | null;
  open(sealed: Sealed | null): string | null {
    if (sealed === null) return null;
    const text = asText(sealed);
    if (!text.startsWith(ENCRYPTED)) return text;
    const key = this.#keyFor(text.slice(0, LABEL_LENGTH));
    const bytes = Buffer.from(text.slice(LABEL_LENGTH), 'base64');
    try {
      const decipher = createDecipheriv(CIPHER, key, bytes.subarray(0, NONCE_BYTES), { authTagLength: TAG_BYTES });
      decipher.setAuthTag(bytes.subarray(-TAG_BYTES));
      return Buffer.concat([decipher.update(bytes.subarray(NONCE_BYTES, -TAG_BYTES)), decipher.final()]).toString();
    } catch (cause) {
      throw new SecretKeyError('A stored secret is damaged: its key cannot decrypt it.', {
        cause,
      });
    }
  }

  /** Encrypts a secret that was stored while there were no keys, and leaves any other as it is. */
  encryptIfPlain(sealed: Sealed): Sealed {
    return asText(sealed).startsWith(ENCRYPTED) ? sealed : this.seal(asText(sealed));
  }

  /** How the secrets that it can decrypt begin. */
  get labels(): string[] {
    return [...this.#keys.keys()];
  }

  /** False if the key is missing, as after the admin token was lost. `open` then throws a FetchError. */
  canOpen(...secrets: (Sealed | null)[]): boolean {
    const encrypted = secrets.map((sealed) => (sealed ? asText(sealed) : '')).filter((it) => it.startsWith(ENCRYPTED));
    return encrypted.every((text) => this.#keys.has(text.slice(0, LABEL_LENGTH)));
  }

  #keyFor(label: string): Buffer {
    const key = this.#keys.get(label);
    // Secrets are opened in order to make a request, whose failure this is then recorded as.
    if (!key) throw new FetchError('NOT_CONFIGURED', UNREADABLE_SECRET);
    return key;
  }
}

/** How an API key or a share's secret is stored. Each is 256 random bits, so a fast hash without salt is enough. */
export const hashOfToken = (token: string): string => hash('sha256', token);

/** The time that it takes gives away nothing but the length. */
export const isSameSecret = (a: Buffer, b: Buffer): boolean => a.length === b.length && timingSafeEqual(a, b);
