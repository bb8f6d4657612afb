import { hash } from 'node:crypto';
import { readdir, readFile } from 'node:fs/promises';
import { extname, join } from 'node:path';
import { type Exchange, type Route, sendWithEtag } from '@freshet/server';

const TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.svg': 'image/svg+xml',
  '.webmanifest': 'application/manifest+json',
};

const contentSecurityPolicy = (imageOrigin: string) =>
  [
    "default-src 'none'",
    ...['script', 'style', 'connect', 'worker', 'manifest'].map((kind) => `${kind}-src 'self'`),
    `img-src 'self' data: blob: ${imageOrigin}`,
    // An episode plays straight from its publisher, once the reader asks for it.
    'media-src http: https:',
    ...['base-uri', 'form-action', 'frame-ancestors'].map((directive) => `${directive} 'none'`),
  ].join('; ');

/** Serves the reader page's files from memory, so that no request names a path on disk. */
export async function loadReader(dir: string, publicUrl: () => string): Promise<Route[]> {
  const routes: Route[] = [];
  for (const name of await readdir(dir)) {
    const type = TYPES[extname(name)];
    if (!type) continue;
    const body = await readFile(join(dir, name));
    const etag = `"${hash('md5', body, 'base64url')}"`;
    const handle = ({ request, response }: Exchange) =>
      sendWithEtag(request, response, body, {
        etag,
        'content-type': type,
        'cache-control': 'no-cache',
        'content-security-policy': contentSecurityPolicy(new URL(publicUrl()).origin),
        'referrer-policy': 'same-origin',
        'x-content-type-options': 'nosniff',
      });
    routes.push({ method: 'GET', path: `/${name}`, handle });
    if (name === 'index.html') routes.push({ method: 'GET', path: '/', handle });
  }
  return routes;
}
