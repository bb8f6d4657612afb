// A page cannot erase the browser's history. So while someone is signed in, the address names their searches and
// channels by random keys, whose meaning is kept in the browser until they sign out.
import { load, save } from './storage.ts';

const MAX_WORDS = 3000;

/** By the words that they stand for, the newest last. */
let keys = new Map<string, string>();
let isSaveDue = false;

/** Another tab may have added some. A key in use here stays as it is. */
const withSaved = () => [...(load<[string, string][]>('words') ?? []), ...keys];

export function keyOfWords(words: string): string {
  if (!keys.has(words) && !isSaveDue) keys = new Map(withSaved());
  const known = keys.get(words);
  if (known) return known;
  const key = crypto.getRandomValues(new BigUint64Array(1)).join('');
  keys.set(words, key);
  // One render may name a thousand channels.
  if (!isSaveDue) queueMicrotask(saveKeys);
  isSaveDue = true;
  return key;
}

function saveKeys(): void {
  if (!isSaveDue) return;
  isSaveDue = false;
  keys = new Map([...keys].slice(-MAX_WORDS));
  save('words', [...keys]);
}

/** Undefined for a key of someone who has signed out. */
export const wordsOfKey = (key: string) => withSaved().find(([, other]) => other === key)?.[0];

export function forgetWords(): void {
  keys = new Map();
  isSaveDue = false;
  save('words', undefined);
}
