export { restoreBackup } from './backup/restore.ts';
export { writeBackup } from './backup/write.ts';
export { builtOnce } from './built-once.ts';
export * from './cache-eviction.ts';
export type { Sealed, StoredFailure } from './column-types.ts';
export * from './connection.ts';
export * from './recordset.ts';
export * from './sealed-columns.ts';
export * from './tables.ts';
