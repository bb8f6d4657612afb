export { IMAGE_ROUTE, type ImageSigner, loadImageSigner } from './signer.ts';
export { type CachedThumbnail, Thumbnails } from './thumbnails.ts';
