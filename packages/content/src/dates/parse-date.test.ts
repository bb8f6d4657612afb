import { expect, test } from 'vitest';
import { parseDate } from './parse-date.ts';

const SPELLINGS = {
  '2026-04-17T21:05:00.000Z': [
    'Fri, 17 Apr 2026 21:05:00 GMT',
    'Fri, 17 Apr 2026 17:05:00 EDT',
    'Sat, 18 Apr 2026 06:05:00 JST',
    'Mon,17 April 26 23:05 CEST',
    'Friday, 17-Apr-26 21:05:00 UT',
    '17 Apr 2026 23:05:00 +0200 (CEST)',
    '17 Apr 2026 23:05:00 GMT+2',
    '17 Apr 2026 14:05:00 -700',
    '17 Apr 2026 14:05:00-07:00',
    '17 Apr 2026 21:05:00 0000',
    '18 Apr 2026 02:35:00 +05:30',
    'April 17th, 2026 at 9:05 p.m.',
    'Fri, Apr 17 2026 05:05:00 PM EDT',
    'Fri Apr 17 14:05:00 PDT 2026',
    'Fri Apr 17 23:05:00 +0200 2026',
    'Fri Apr 17 2026 23:05:00 GMT+0200 (Central European Summer Time)',
    'Fri, 04/17/2026 - 21:05',
    '17/04/2026 21:05',
    '17.04.2026, 21:05',
    '2026-04-17T21:05:00Z',
    '2026-04-17t21:05z',
    '2026-04-17 21:05:00',
    '2026-04-17T23:05:00.000000+02',
    '2026-04-17T23:05:00+02:00[Europe/Paris]',
    '2026/4/17 21:05:00',
    '20260417T210500Z',
    '1776459900',
    '1776459900000',
    'vendredi 17 avril 2026 à 21h05',
    'mar, 17 abr 2026 21:05:00 +0000',
    '17 de abril de 2026 21:05',
    'Пт, 17 апреля 2026 21:05:00',
    '17 kwietnia 2026 21:05',
    '2026年4月17日(金) 21時05分',
    '２０２６年４月１７日 午後9:05',
    '2026년 4월 17일 오후 9:05',
  ],
  '2026-03-01T00:00:00.000Z': ['2026-03-01', '2026-03', '1. März 2026', '2026年3月1日', 'March 1, 2026 12:00 AM'],
  '1999-09-02T12:00:00.000Z': ['2 Sept 99 12pm', '9/2/1999 12:00 PM', '1999-09-02T00:00:00-12:00'],
};

test.each(Object.entries(SPELLINGS).flatMap(([iso, texts]) => texts.map((text) => [text, iso])))(
  '%s is read as %s',
  (text, iso) => {
    expect(parseDate(text)).toBe(Date.parse(iso));
  },
);

test.each(['', 'soon', '3 days ago', '01/02/2026', '2026-02-30', '2026-04-17 25:00', '0001-01-01T00:00:00Z', '0'])(
  '%j is no date',
  (text) => {
    expect(parseDate(text)).toBeUndefined();
  },
);

test.each([
  ['Wed, 01 Jul 2026 20:19:00 Europe/Berlin', '2026-07-01T18:19:00Z'],
  ['Thu, 01 Jan 2026 20:19:00 Europe/Berlin', '2026-01-01T19:19:00Z'],
  ['2026-03-29 01:30 Europe/Berlin', '2026-03-29T00:30:00Z'],
  ['2026-07-01 9:00 PM (America/Argentina/Buenos_Aires)', '2026-07-02T00:00:00Z'],
  ['2026-07-01T12:00:00[Asia/Kolkata]', '2026-07-01T06:30:00Z'],
  ['Wed Jul 1 12:00:00 Etc/GMT+2 2026', '2026-07-01T14:00:00Z'],
  ['2026-07-01T12:00:00+05:00[Europe/Berlin]', '2026-07-01T07:00:00Z'],
  ['2026-07-01T12:00:00Z[Europe/Berlin]', '2026-07-01T12:00:00Z'],
  ['2026-07-01 12:00 Europe/Atlantis', '2026-07-01T12:00:00Z'],
])('%s, with a zone by name, is %s', (written, utc) => {
  expect(parseDate(written)).toBe(Date.parse(utc));
});
