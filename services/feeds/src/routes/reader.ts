import { hash } from 'node:crypto';
import { readdir, readFile } from 'node:fs/promises';
import { extname, join } from 'node:path';
import type { HttpRequest, HttpResponse } from '@freshet/server';
import { sendWithEtag } from './conditional.ts';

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
    ...['base-uri', 'form-action', 'frame-ancestors'].map((directive) => `${directive} 'none'`),
  ].join('; ');

/** Serves the reader page's files from memory, so that no request names a path on disk. */
export async function loadReader(dir: string, publicUrl: () => string) {
  const files = new Map<string, { body: Buffer; type: string; etag: string }>();
  for (const name of await readdir(dir)) {
    const type = TYPES[extname(name)];
    if (!type) continue;
    const body = await readFile(join(dir, name));
    files.set(name === 'index.html' ? '/' : `/${name}`, { body, type, etag: `"${hash('md5', body, 'base64url')}"` });
  }

  return (request: HttpRequest, response: HttpResponse, path: string): boolean => {
    const file = files.get(path === '/index.html' ? '/' : path);
    if (!file) return false;
    sendWithEtag(request, response, file.body, {
      etag: file.etag,
      'content-type': file.type,
      'cache-control': 'no-cache',
      'content-security-policy': contentSecurityPolicy(new URL(publicUrl()).origin),
      'referrer-policy': 'same-origin',
      'x-content-type-options': 'nosniff',
    });
    return true;
  };
}
