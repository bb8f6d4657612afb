export * from './change-log/append.ts';
export * from './change-log/cursor.ts';
export { checkNoGap, forgetOldChanges } from './change-log/gaps.ts';
export { HeadWatcher } from './change-log/head-watcher.ts';
export { ChangeReader, type Changes, isEmpty } from './change-log/read.ts';
export { changesByAccount, concerns, isUnchangedSince } from './change-log/step.ts';
export { convertContent, convertToText } from './convert-content.ts';
export * from './feed-item.ts';
export * from './find-items.ts';
export * from './findings.ts';
export * from './insert-items.ts';
export * from './item-content.ts';
export {
  feedLinkIconUrl,
  feedLinkSiteUrl,
  feedLinkTitle,
  type ListedItem,
  listedItem,
  listItems,
} from './listed-item.ts';
export { migrationSteps } from './migration-steps.ts';
export * from './retention.ts';
export * from './selection.ts';
export { countChannels, countsOnDisplay } from './state/counts.ts';
export * from './state/item-state.ts';
export { markSelectionRead } from './state/mark-read.ts';
export * from './state/marks.ts';
export * from './state/update-items.ts';
export { queueArticles, queueTasks, queueTasksForSaved, queueWarming } from './tasks.ts';
