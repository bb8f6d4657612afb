export { escapeHtml } from './characters.ts';
export { isRealImage } from './image-urls.ts';
export { hasImageInHead, metaRefreshTarget, readIcons, readOgp } from './page-facts.ts';
export {
  firstImage,
  htmlToParagraphs,
  htmlToText,
  rewriteImages,
  type Sanitized,
  sanitize,
  shownLength,
  textOfSanitized,
} from './sanitize.ts';
export { httpUrl } from './url.ts';
