export { type CachedImage, ImageCache } from './image-cache.ts';
export { IMAGE_ROUTE, type ImageSigner, loadImageSigner } from './signer.ts';
