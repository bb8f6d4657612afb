import { escapeHtml, unescapeHtml } from './characters.ts';
import { isRealImage } from './image-kind.ts';

// `sanitize` writes `src` first and escapes every other `<`, so on its output this pattern is exact.
const IMAGE = /<img src="([^"]*)"/g;

/** Replaces the URL of every image in the output of `sanitize`. */
export function rewriteImages(sanitizedHtml: string, rewrite: (src: string) => string): string {
  return sanitizedHtml.replace(IMAGE, (_, src: string) => `<img src="${escapeHtml(rewrite(unescapeHtml(src)))}"`);
}

/** The URL of the first real image in the output of `sanitize`, or ''. */
export function firstImage(sanitizedHtml: string): string {
  for (const [, src = ''] of sanitizedHtml.matchAll(IMAGE)) {
    const url = unescapeHtml(src);
    if (isRealImage(url)) return url;
  }
  return '';
}
