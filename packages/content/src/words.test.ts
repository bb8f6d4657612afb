import { expect, test } from 'vitest';
import { wordsOf } from './words.ts';

test.each([..."'’‘`´ʼʻʹʽʾʿˈꞌ＇"])('%s is an apostrophe like any other', (apostrophe) => {
  expect(wordsOf(`П${apostrophe}ять O${apostrophe}zbek`)).toEqual(['п', 'ять', 'o', 'zbek']);
});
