import { Code } from '@connectrpc/connect';
import { MINUTE, SECOND } from '@freshet/clock';
import { FetchError } from '@freshet/fetch';
import { IMAGE_ROUTE } from '@freshet/images';
import { type Exchange, type Route, sendText } from '@freshet/server';
import type { Context } from '../context.ts';
import { sendWithEtag } from './conditional.ts';

/** 403 is kept for a bad signature, so a publisher's refusal is a 502 like its other faults. */
function statusOf(error: FetchError): number {
  if (error.kind === 'wrong_type') return 415;
  if (error.kind === 'too_large') return 413;
  if (error.connectCode === Code.NotFound) return 404;
  return error.connectCode === Code.ResourceExhausted ? 429 : 502;
}

/** GET /images/{signature}/{base64url of the source} */
export function imageRoute(context: Context): Route {
  return { method: 'GET', path: `${IMAGE_ROUTE}*`, handle: (exchange) => serveImage(context, exchange) };
}

async function serveImage(
  { signer, thumbnails, clock }: Context,
  { request, response, path }: Exchange,
): Promise<void> {
  const source = signer.sourceOf(path);
  if (source === undefined) return sendText(response, 403, 'The signature is not valid.\n');
  if (!/^https?:/i.test(source) || !URL.canParse(source))
    return sendText(response, 400, 'The source is not an http or https URL.\n');
  try {
    const { webp, etag, expiresAt } = await thumbnails.serve(source);
    sendWithEtag(request, response, webp, {
      etag,
      'content-type': 'image/webp',
      'cache-control': `public, max-age=${Math.ceil(Math.max(expiresAt - clock.now(), MINUTE) / SECOND)}`,
      'x-content-type-options': 'nosniff',
      'cross-origin-resource-policy': 'cross-origin',
    });
  } catch (err) {
    if (!(err instanceof FetchError)) throw err;
    sendText(response, statusOf(err), `Could not get the image: ${err.message}.\n`);
  }
}
