export { appendChanges, lockFeedLinks } from './change-log.ts';
export { type ConvertedContent, convertContent } from './convert-content.ts';
export { feedLinkTitle, loadFeedItems, withinContentBudget } from './feed-item.ts';
export { fillItems, recordThumbnail } from './fill-missing-fields.ts';
export { migrationSteps } from './search/upgrade.ts';
export { queueTasks, queueTasksForSaved, queueWarming } from './tasks.ts';
