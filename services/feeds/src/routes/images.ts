import { Code } from '@connectrpc/connect';
import { MINUTE, SECOND } from '@freshet/base/clock';
import { type CachedImage, IMAGE_ROUTE, type SignedImage } from '@freshet/core/images';
import { FetchError } from '@freshet/net';
import { type Exchange, type Route, sendText } from '@freshet/server';
import type { App } from '../app.ts';
import { sendWithEtag } from './conditional.ts';

/** 403 is kept for a bad signature, so a publisher's refusal is a 502 like its other faults. */
function statusOf(error: FetchError): number {
  if (error.kind === 'wrong_type') return 415;
  if (error.kind === 'too_large') return 413;
  if (error.connectCode === Code.NotFound) return 404;
  return error.connectCode === Code.ResourceExhausted ? 429 : 502;
}

/** GET /images/{signature}/{base64url of the source}, and the same under /images/large/ */
export function imageRoute(app: App): Route {
  return { method: 'GET', path: `${IMAGE_ROUTE}*`, handle: (exchange) => serveImage(app, exchange) };
}

function serveImage(app: App, exchange: Exchange): void | Promise<void> {
  const signed = app.signer.verify(exchange.path);
  if (!signed) return sendText(exchange.response, 403, 'The signature is not valid.\n');
  const image = app.images.fromMemory(signed.source, signed.size);
  return image ? sendImage(app, exchange, image) : loadAndSend(app, exchange, signed);
}

async function loadAndSend(app: App, exchange: Exchange, { source, size }: SignedImage): Promise<void> {
  if (!/^https?:/i.test(source) || !URL.canParse(source)) {
    return sendText(exchange.response, 400, 'The source is not an http or https URL.\n');
  }
  try {
    sendImage(app, exchange, await app.images.load(source, size));
  } catch (error) {
    if (!(error instanceof FetchError)) throw error;
    sendText(exchange.response, statusOf(error), `Could not get the image: ${error.message}.\n`);
  }
}

function sendImage({ clock }: App, { request, response }: Exchange, { webp, etag, expiresAt }: CachedImage): void {
  sendWithEtag(request, response, webp, {
    etag,
    'content-type': 'image/webp',
    'cache-control': `public, max-age=${Math.ceil(Math.max(expiresAt - clock.now(), MINUTE) / SECOND)}`,
    'x-content-type-options': 'nosniff',
    'cross-origin-resource-policy': 'cross-origin',
  });
}
