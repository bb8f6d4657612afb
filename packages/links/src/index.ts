export { type Address, MAX_URL_LENGTH } from './address.ts';
export { cutoffOf, type Limits, limitsOf } from './limits.ts';
export { type LinkSelection, readLinkSelection, selectedLinks, unknownFeedLink } from './selection.ts';
