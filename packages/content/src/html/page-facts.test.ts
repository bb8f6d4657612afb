import { expect, test } from 'vitest';
import { hasImageInHead, readOgp } from './page-facts.ts';

const PAGE = 'https://blog.example/posts/1';
const IMAGE = '<meta property="og:image" content="/a.jpg">';

test.each([
  IMAGE,
  "<META CONTENT='/a.jpg' NAME=og:image />",
  '<meta name="twitter:image" content="/a.jpg">',
  `<meta name="twitter:image" content="/b.jpg">${IMAGE}<meta property="og:image" content="/c.jpg">`,
  `<meta property="og:image" content=""><meta property="og:image" content="data:,">${IMAGE}`,
  '<meta property="og:image" content="a.jpg"><base href="/">',
  '<meta property=og:image content=a.jpg><base href=/>',
  `<head></head><body><p>Text</p>${IMAGE}`,
  `<!-- <meta property="og:image" content="/b.jpg"> --><script>'<meta property="og:image" content="/c.jpg">'</script>${IMAGE}`,
])('the image is found in %s', (html) => {
  expect(readOgp(html, PAGE).imageUrl).toBe('https://blog.example/a.jpg');
});

test.each([';', ', name="x"', 'itemprop=description'])(
  'a value keeps its apostrophe though %s follows its quote',
  (stray) => {
    expect(readOgp(`<meta property="og:description" content="Don't stop"${stray}>`, PAGE).description).toBe(
      "Don't stop",
    );
  },
);

test('a tag that is cut short gives nothing', () => {
  expect(readOgp('<meta property="og:image" content="/a.j', PAGE)).toEqual({
    imageUrl: '',
    title: '',
    description: '',
  });
});

test('an image URL keeps its escapes, and parameters that look like entities', () => {
  const { imageUrl } = readOgp('<meta property="og:image" content="/a%2Fb?x=1&amp;y=2&copy=3">', PAGE);
  expect(imageUrl).toBe('https://blog.example/a%2Fb?x=1&y=2&copy=3');
});

test.each([
  ['a > b,\n use &lt;div&gt;', 'a > b, use <div>'],
  ['&lt;p&gt;It&amp;#8217;s&lt;/p&gt;', 'It’s'],
  [`${'x'.repeat(999)}🌊`, 'x'.repeat(999)],
])('a description is one capped line of plain text (%#)', (content, description) => {
  const html = `<meta name="twitter:description" content="Other"><meta property="og:description" content="${content}">`;
  expect(readOgp(html, PAGE).description).toBe(description);
});

test.each([
  [`${IMAGE}</HEAD >`, true],
  [IMAGE, false],
  [`</head>${IMAGE}`, false],
  [`${IMAGE}<script>'</head>'`, false],
  [`${IMAGE}</header>`, false],
  ['<meta property="og:image:width" content="9"></head>', false],
])('whether downloading can stop after %s is %s', (html, expected) => {
  expect(hasImageInHead(html)).toBe(expected);
});
