export { cutoffOf, type Limits, limitsOf } from './limits.ts';
export { type LinkSelection, readLinkSelection, selectedLinks, unknownFeedLink } from './selection.ts';
