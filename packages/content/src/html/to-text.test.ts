import { expect, test } from 'vitest';
import { htmlToText } from './to-text.ts';

test.each([
  ['  plain\r\n\ttext\0 ', 'plain text'],
  ['<p>one</p><p>t<b>w</b>o<br>three</p>', 'one two three'],
  ['&amp;lt; &eacute;&nbsp;&#x1F30A;', '&lt; é 🌊'],
  ['a<script>"<p>b"</script><style>c</style><!-- d -->e', 'ae'],
  ['1 < 2 & AT&T', '1 < 2 & AT&T'],
])('%j reads as %j', (html, text) => {
  expect(htmlToText(html)).toBe(text);
});
