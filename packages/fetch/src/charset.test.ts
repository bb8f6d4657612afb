import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { decodeText } from './charset.ts';

const SAMPLES = [
  ['shift_jis', '①髙橋さんの新しい記事を公開しました', 'h0Du4Iu0grOC8YLMkFaCtYKii0yOloLwjPaKSoK1gtyCtYK9'],
  [
    'euc-jp',
    '今日は新しい記事を公開しました。どうぞご覧ください',
    'uqPG/KTPv7ekt6Skta279qTyuPizq6S3pN6kt6S/oaOkyaSmpL6ktM33pK+kwKS1pKQ=',
  ],
  ['iso-2022-jp', '新しい記事です', 'GyRCPzckNyQkNS07diRHJDkbKEI='],
  [
    'gb18030',
    '我们今天发布了一个新的版本，欢迎大家下载使用',
    'ztLDx73xzOy3orK8wcvSu7j20MK1xLDmsb6jrLu2062087zSz8LU2Mq508M=',
  ],
  [
    'big5',
    '我們今天發布了一個新的版本，歡迎大家下載使用',
    'p9qtzKS1pNG1b6WspEakQK3Tt3OquqqppbuhQcV3qu+kaq5hpFW4/KjPpc4=',
  ],
  [
    'euc-kr',
    '오늘 새로운 글을 올렸습니다 많이 읽어 주세요',
    'v8C0wyC79bfOv+4gsdvAuyC/w7fIvcC0z7TZILi5wMwgwNC+7iDB1ry8v+Q=',
  ],
  [
    'koi8-r',
    'Сегодня мы выпустили новую версию программы',
    '88XHz8TO0SDN2SDX2dDV09TJzMkgzs/X1cAg18XS08nAINDSz8fSwc3N2Q==',
  ],
  [
    'windows-1251',
    'Сегодня мы выпустили новую версию программы',
    '0eXj7uTt/yDs+yDi++/z8fLo6+gg7e7i8/4g4uXw8ej+IO/w7uPw4Ozs+w==',
  ],
  ['windows-1252', '“Déjà vu” coûte 5 €', 'k0TpauAgdnWUIGNv+3RlIDUggA=='],
  [
    'windows-1250',
    'Příliš žluťoučký kůň se na louce pásl a ještě úpěl ďábelské ódy',
    'UPjtbGmaIJ5sdZ1vdehr/SBr+fIgc2UgbmEgbG91Y2UgcOFzbCBhIGplmnTsIPpw7Gwg7+FiZWxza+kg82R5',
  ],
  [
    'iso-8859-7',
    'Σήμερα κυκλοφόρησε η νέα έκδοση του προγράμματος',
    '097s5fHhIOr16uvv9vzx5/PlIOcg7d3hIN3q5O/z5yD07/Ug8PHv4/Hc7Ozh9O/y',
  ],
];

const document = (head, body) => Buffer.concat([Buffer.from(`${head}<title>`), body, Buffer.from('</title>')]);
const declaring = (label) => `<?xml version="1.0" encoding="${label}"?>`;

describe.each(SAMPLES)('%s', (label, text, base64) => {
  const body = Buffer.from(base64, 'base64');

  test('is read by its Content-Type, XML declaration or meta tag', () => {
    expect(decodeText(document('', body), `text/xml; charset="${label}"`)).toContain(text);
    expect(decodeText(document(declaring(label), body))).toContain(text);
    expect(decodeText(document(`<meta charset=${label}>`, body))).toContain(text);
  });

  test('is detected with no label, or with a wrong one', () => {
    expect(decodeText(document('', body))).toContain(text);
    expect(decodeText(document(declaring('utf-8'), body), 'text/xml; charset=utf-16')).toContain(text);
  });

  test("outranks a server's default of ISO-8859-1", () => {
    const decoded = decodeText(document(declaring(label), body), 'text/xml; charset=iso-8859-1');
    expect(decoded).toContain(text);
  });
});

test('UTF-8 is read whatever the label says', () => {
  expect(decodeText(Buffer.from('naïve 日本'), 'text/xml; charset=shift_jis')).toBe('naïve 日本');
});

test.each(['\ufeff', ''])('UTF-8, UTF-16 and UTF-32 are read with the prefix %j', (bom) => {
  const text = '<a>é😀</a>';
  const utf16 = () => Buffer.from(bom + text, 'utf16le');
  const utf32 = () => Buffer.from(Uint32Array.from([...(bom + text)], (letter) => letter.codePointAt(0)).buffer);
  for (const bytes of [Buffer.from(bom + text), utf16(), utf16().swap16(), utf32(), utf32().swap32()]) {
    expect(decodeText(bytes, 'text/xml; charset=iso-8859-1')).toBe(text);
  }
});

test('a character cut in half is dropped', () => {
  expect(decodeText(Buffer.from('<p>日本語').subarray(0, -1))).toBe('<p>日本');
  expect(decodeText(Buffer.from('<p>語').subarray(0, -1))).toBe('<p>');
  expect(decodeText(Buffer.from('3c703e93fa967b8c', 'hex'), 'text/html; charset=sjis')).toBe('<p>日本');
});

test('one stray byte does not spoil a UTF-8 document', () => {
  expect(decodeText(document('crème brûlée', Buffer.from([0xff])))).toBe('crème brûlée<title>\ufffd</title>');
});

test('KOI8-R labelled as windows-1251 is still read', () => {
  const [, text, base64] = SAMPLES.find(([label]) => label === 'koi8-r');
  expect(decodeText(document(declaring('windows-1251'), Buffer.from(base64, 'base64')))).toContain(text);
});

test('any bytes under any label give well-formed text', () => {
  const labels = fc.constantFrom('', 'utf-16', 'iso-2022-kr', 'nonsense', ...SAMPLES.map(([label]) => label));
  const isWellFormed = (bytes, label) => decodeText(bytes, `text/xml; charset=${label}`).isWellFormed();
  fc.assert(fc.property(fc.uint8Array({ maxLength: 200 }), labels, isWellFormed), { seed: 1, numRuns: 500 });
});

test('a short run of accented letters does not overrule a Latin label', () => {
  expect(decodeText(Buffer.from('<p>áéíóúñ</p>', 'latin1'), 'text/html; charset=iso-8859-1')).toBe('<p>áéíóúñ</p>');
});
