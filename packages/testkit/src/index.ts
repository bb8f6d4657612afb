export * from './clients.ts';
export * from './clock.ts';
export * from './database.ts';
export * from './freshet.ts';
export * from './postgres.ts';
export * from './publisher.ts';
export { releasedCommand } from './release.ts';
export * from './samples.ts';
