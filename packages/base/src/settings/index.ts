export { dialableUrl, isLoopback } from './addresses.ts';
export { readSettings, type Settings, SettingsError, usesWebSub } from './settings.ts';
export * from './sizes.ts';
export { VERSION } from './version.ts';
