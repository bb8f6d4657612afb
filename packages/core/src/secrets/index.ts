export { Keyring, SecretKeyError } from './keyring.ts';
export { resealSecrets } from './reseal.ts';
