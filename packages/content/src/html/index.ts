export { escapeHtml } from './characters.ts';
export { isRealImage } from './image-kind.ts';
export { hasImageInHead, metaRefreshTarget, type Ogp, readIcons, readOgp } from './page-facts.ts';
export { type Sanitized, sanitize } from './sanitize.ts';
export { firstImage, rewriteImages } from './sanitized-images.ts';
export { shownLength } from './text/length.ts';
export { htmlToParagraphs, htmlToText } from './to-text.ts';
export { httpUrl } from './url.ts';
