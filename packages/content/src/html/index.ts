export { escapeHtml } from './characters.ts';
export { readIcons } from './icons.ts';
export { isRealImage } from './image-kind.ts';
export { hasImageInHead, type Ogp, readOgp } from './ogp.ts';
export { type Sanitized, sanitize } from './sanitize.ts';
export { firstImage, rewriteImages } from './sanitized-images.ts';
export { shownLength } from './text/length.ts';
export { htmlToParagraphs, htmlToText } from './to-text.ts';
export { httpUrl } from './url.ts';
