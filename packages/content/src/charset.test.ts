import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { decodePage, decodeText, isKnownCharset, toUtf8 } from './charset.ts';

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

  test("is read by a link's charset, whatever the labels say", () => {
    const decoded = toUtf8(document(declaring('utf-8'), body), {
      contentType: 'text/xml; charset=utf-16',
      charset: label,
    });
    expect(decoded.toString()).toContain(text);
  });
});

const [, , koi8] = SAMPLES.find(([label]) => label === 'koi8-r');
const russian = Buffer.from(koi8, 'base64');

const withStrayBytes = (text, count) => document('', Buffer.concat([Buffer.from(text), Buffer.alloc(count, 0xff)]));

test.each([
  ['names no charset, and its bytes are not UTF-8', document('', russian), ''],
  ['is labelled "utf-8", but its bytes are not UTF-8', document(declaring('koi8-r'), russian), 'utf-8'],
  ['is labelled "koi-8", but its bytes are not UTF-8', document(declaring('koi-8'), russian), ''],
  ['is labelled "latin1", but its bytes are UTF-8', document(declaring('latin1'), Buffer.from('naïve')), ''],
  ['is labelled "euc-kr", but its bytes are not EUC-KR', document('', Buffer.from('é ', 'latin1')), 'euc-kr'],
  ['names no charset, and its bytes are not UTF-8', withStrayBytes('é😀', 3), ''],
])('a document is refused because it %s (%#)', (message, bytes, label) => {
  const contentType = `text/xml; charset=${label}`;
  expect(() => toUtf8(bytes, { contentType })).toThrow(message);
  expect(() => decodePage(bytes, contentType)).toThrow(message);
});

test.each([
  ['>é<', document(declaring('utf-8'), Buffer.from('é', 'latin1')), 'iso-8859-1'],
  ['>é<', document(`\r\n ${declaring('iso-8859-1')}`, Buffer.from('é', 'latin1')), ''],
  ['ASCII', document(declaring('koi8-r'), Buffer.from('ASCII')), 'iso-8859-1'],
  ['é😀\ufffd\ufffd<', withStrayBytes('é😀', 2), ''],
  ['own \ufffd\ufffd<', withStrayBytes('its own \ufffd', 1), ''],
  ['<p>', Buffer.from('<p>日').subarray(0, -1), ''],
])('a label fits a document that reads %j (%#)', (text, bytes, label) => {
  expect(toUtf8(bytes, { contentType: `text/xml; charset=${label}` }).toString()).toContain(text);
});

test('a BOM outranks every label', () => {
  const text = '<a>é😀</a>';
  const utf16 = () => Buffer.from(`\ufeff${text}`, 'utf16le');
  for (const bytes of [Buffer.from(`\ufeff${text}`), utf16(), utf16().swap16()]) {
    expect(toUtf8(bytes, { contentType: 'text/xml; charset=latin1', charset: 'big5' }).toString().trim()).toBe(text);
  }
});

test('a label is known when there is a decoder for it', () => {
  expect(['Shift_JIS', 'latin1', 'utf8', '', 'nonsense', 'iso-2022-kr'].filter(isKnownCharset)).toEqual([
    'Shift_JIS',
    'latin1',
    'utf8',
  ]);
});

test('any bytes under any label give well-formed text', () => {
  const labels = fc.constantFrom('', 'utf-16', 'iso-2022-kr', 'nonsense', ...SAMPLES.map(([label]) => label));
  const isWellFormed = (bytes, label) => decodeText(bytes, `text/xml; charset=${label}`).isWellFormed();
  fc.assert(fc.property(fc.uint8Array({ maxLength: 200 }), labels, isWellFormed), { seed: 1, numRuns: 500 });
});
