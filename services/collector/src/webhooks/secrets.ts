import { randomBytes } from 'node:crypto';
import { DAY, SECOND } from '@freshet/base/clock';
import type { Keyring } from '@freshet/core/secrets';
import type { WebhookRow } from '@freshet/db';
import { Webhook as Signer } from 'standardwebhooks';

/** How long the old secret signs too, after a rotation. */
const OVERLAP = DAY;

export const generateSecret = (): string => `whsec_${randomBytes(32).toString('base64')}`;

/** The headers of the Standard Webhooks specification. Each attempt is signed anew, at its own time. */
export function signedHeaders(
  keyring: Keyring,
  { secret, previousSecret, rotatedAt }: Pick<WebhookRow, 'secret' | 'previousSecret' | 'rotatedAt'>,
  { id, body }: { id: string; body: Buffer },
  now: number,
): Record<string, string> {
  const secrets = previousSecret && rotatedAt && now < +rotatedAt + OVERLAP ? [secret, previousSecret] : [secret];
  return {
    'webhook-id': id,
    'webhook-timestamp': String(Math.floor(now / SECOND)),
    'webhook-signature': secrets.map((it) => new Signer(keyring.open(it)).sign(id, new Date(now), body)).join(' '),
  };
}
