export { loadKeyring, replaceDataKey } from './data-keys.ts';
export { Keyring, SecretKeyError, UNREADABLE_SECRET } from './keyring.ts';
