export { appendChanges, lockFeedLinks } from './change-log.ts';
export { feedLinkTitle, loadFeedItems, withinContentBudget } from './feed-item.ts';
export { fillItems, recordThumbnail } from './findings.ts';
export { cutoffOf, type Limits, limitsOf } from './limits.ts';
export { createOgpLookup, type OgpLookup } from './ogp-lookup.ts';
export { type LinkSelection, readLinkSelection, selectedLinks, unknownFeedLink } from './selection.ts';
export { queueTasks } from './tasks.ts';
