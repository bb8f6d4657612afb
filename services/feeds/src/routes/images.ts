import { MINUTE, SECOND } from '@freshet/base/clock';
import type { Reason } from '@freshet/base/errors';
import { REQUEST_ID_HEADER } from '@freshet/core/access';
import { type CachedImage, IMAGE_ROUTE } from '@freshet/core/images';
import { FetchError } from '@freshet/net';
import { type BareExchange, type Exchange, type Route, sendText, sendWithEtag } from '@freshet/server';
import type { App } from '../app.ts';

/** 403 is kept for a bad signature, so a publisher's refusal is a 502 like its other faults. */
const STATUS_BY_REASON: Partial<Record<Reason, number>> = {
  WRONG_CONTENT: 415,
  CONTENT_TOO_LARGE: 413,
  PUBLISHER_NOT_FOUND: 404,
  PUBLISHER_RATE_LIMITED: 429,
  SERVER_BUSY: 429,
};

/** GET /images/{signature}/{base64url of the source}, and the same under /images/large/ */
export function imageRoute(app: App): Route {
  return {
    method: 'GET',
    path: `${IMAGE_ROUTE}*`,
    sendAtOnce(exchange) {
      const signed = app.signer.verify(exchange.path);
      const image = signed && app.images.fromMemory(signed.source, signed.size);
      if (image) sendImage(app, exchange, image);
      return Boolean(image);
    },
    handle: (exchange) => loadAndSend(app, exchange),
  };
}

async function loadAndSend(app: App, exchange: Exchange): Promise<void> {
  const signed = app.signer.verify(exchange.path);
  if (!signed) return sendText(exchange.response, 403, 'The signature is not valid.\n');
  const { source, size } = signed;
  if (!/^https?:/i.test(source) || !URL.canParse(source)) {
    return sendText(exchange.response, 400, 'The source is not an http or https URL.\n');
  }
  try {
    sendImage(app, exchange, await app.images.load(source, size, exchange.signal()));
  } catch (error) {
    if (!(error instanceof FetchError)) throw error;
    sendText(exchange.response, STATUS_BY_REASON[error.reason] ?? 502, `Could not get the image: ${error.message}.\n`);
  }
}

function sendImage(
  { clock }: App,
  { request, response, requestId }: BareExchange,
  { webp, etag, expiresAt }: CachedImage,
): void {
  sendWithEtag(request, response, webp, {
    [REQUEST_ID_HEADER]: requestId,
    etag,
    'content-type': 'image/webp',
    'cache-control': `public, max-age=${Math.ceil(Math.max(expiresAt - clock.now(), MINUTE) / SECOND)}`,
    'x-content-type-options': 'nosniff',
    'cross-origin-resource-policy': 'cross-origin',
  });
}
