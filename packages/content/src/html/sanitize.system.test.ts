import fc from 'fast-check';
import { expect, test } from 'vitest';
import { withBrowser } from '../../../reader/test/browser.ts';
import { KEPT, MATH_LAYOUTS, MATH_TOKENS } from './elements.ts';
import { sanitize } from './index.ts';

const newPage = withBrowser();
const clean = (html) => sanitize(html, 'https://blog.example/posts/1').html;

const PAYLOAD = '<img src=x onerror=window.ran=1>';
/** Markup that a browser reads differently the second time, by moving between HTML's and MathML's rules. */
const MUTATIONS = [
  `<math><mtext><table><mglyph><style><!--</style><img title="--&gt;&lt;/mglyph&gt;&lt;img src=x onerror=window.ran=1&gt;">`,
  `<form><math><mtext></form><form><mglyph><style></math>${PAYLOAD}`,
  `<math><annotation-xml encoding="text/html"><style>${PAYLOAD}</style></annotation-xml></math>`,
  `<svg></p><style><a id="</style>${PAYLOAD}">`,
  `<math><mi><![CDATA[</mi>${PAYLOAD}]]></mi></math>`,
  `<math alttext='">${PAYLOAD}'><mi href="javascript:window.ran=1" xlink:href="javascript:window.ran=1">x</mi></math>`,
  '<math><maction actiontype="statusline" href="javascript:window.ran=1"><mi onclick="window.ran=1">x</mi></maction></math>',
  `<script type="math/tex"></mtext>${PAYLOAD}</script>`,
  '<a href="#ran">1</a><a id="ran" name="ran">a</a><a href="#cookie">2</a><img name="cookie" id="cookie">',
];
const TAGS =
  'math mtext mi mrow mglyph malignmark semantics svg foreignObject table td style noscript title textarea p a pre'
    .split(' ')
    .flatMap((name) => [`<${name} x="">`, `</${name}>`]);

test('Chromium finds only allowed elements and attributes in the output, however often it reads it', async () => {
  const mixes = fc.array(fc.constantFrom(...MUTATIONS, ...TAGS, PAYLOAD, '<!--', '-->'), {
    maxLength: 12,
    size: 'max',
  });
  const inputs = [...MUTATIONS, ...fc.sample(mixes, { seed: 1, numRuns: 3000 }).map((parts) => parts.join(''))];
  const page = await newPage();
  await page.route('**', (route) => route.abort());

  const found = await page.evaluate((outputs) => {
    const [elements, attributes] = [new Set(), new Set()];
    for (const output of outputs) {
      const holder = document.body.appendChild(document.createElement('div'));
      for (let html = output, round = 0; round < 3; round++, html = holder.innerHTML) {
        holder.innerHTML = html;
        for (const element of holder.querySelectorAll('*')) {
          elements.add(element.localName);
          for (const { name, value } of element.attributes) {
            attributes.add(/^(?:id|href|src)$/.test(name) ? `${name}=${value.slice(0, 8)}` : name);
          }
        }
      }
    }
    return { elements: [...elements], attributes: [...attributes] };
  }, inputs.map(clean));

  expect(found.elements).toContain('mtext');
  expect(['math', 'tbody', ...KEPT, ...MATH_TOKENS, ...MATH_LAYOUTS]).toEqual(expect.arrayContaining(found.elements));
  const allowed = ['alttext', 'rel', 'title', 'id=freshet-', 'href=#freshet', 'href=https://', 'src=https://'];
  expect(allowed).toEqual(expect.arrayContaining(found.attributes));
  expect(await page.evaluate(() => 'ran' in window)).toBe(false);
});

test('Chromium draws a fraction as one, and follows a footnote to its note', async () => {
  const page = await newPage();
  await page.setContent(
    clean(`<p>Add <math><mfrac><mn>1</mn><mn>3</mn></mfrac></math> cup.<sup><a href="#fn:1">1</a></sup></p>
      <ol><li id="fn:1">Level.</li></ol>`),
  );
  const [above, below] = await Promise.all([0, 1].map((nth) => page.locator('mn').nth(nth).boundingBox()));
  expect(above.y + above.height).toBeLessThanOrEqual(below.y);
  await page.getByRole('link').click();
  expect(await page.locator(':target').textContent()).toBe('Level.');
});
