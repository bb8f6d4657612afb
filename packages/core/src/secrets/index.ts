export { loadKeyring, replaceDataKey } from './data-keys.ts';
export { hashOfToken, isSameSecret, Keyring, SecretKeyError, UNREADABLE_SECRET } from './keyring.ts';
