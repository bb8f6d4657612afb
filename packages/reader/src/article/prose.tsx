import { TEX_IN_TEXT } from '@freshet/base/text';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { BASE_URL } from '../state/storage.ts';
import { directionOf } from '../words/direction.ts';

/** Any further ones stay as their source. */
const MAX_FORMULAS = 2000;
/** How much of an article decides which way it runs. */
const SAMPLE_LENGTH = 4000;

/** An article's HTML. The server sanitises it, and the page's policy would run no script from it in any case. */
export function Prose({ html, language }: { html: string; language: string | undefined }) {
  const box = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const prose = box.current;
    if (!prose) return;
    for (const link of prose.querySelectorAll('a')) {
      const href = link.getAttribute('href') ?? '';
      if (href.startsWith('#')) link.onclick = (event) => showFootnote(event, href.slice(1));
      else link.target = '_blank';
    }
    setDirections(prose, language);
    drawFormulas(prose).catch((cause) => console.warn('TeX stays as its source:', cause));
  }, [html]);
  return <div ref={box} class="prose" dangerouslySetInnerHTML={{ __html: html }} />;
}

/** Following the link would replace the fragment, which holds the route. */
function showFootnote(click: Event, id: string): void {
  click.preventDefault();
  document.getElementById(id)?.scrollIntoView({ block: 'center' });
}

/** The text nodes that are neither code nor part of a formula. */
function textsIn(node: Node): Text[] {
  if (node instanceof Text) return [node];
  return node instanceof Element && !node.matches('pre, code, kbd, samp, math')
    ? [...node.childNodes].flatMap(textsIn)
    : [];
}

const wordsIn = (element: Element) =>
  textsIn(element)
    .map(({ data }) => data)
    .join(' ')
    .slice(0, SAMPLE_LENGTH);

/** A direction that the publisher gave stays. */
function setDirections(prose: HTMLElement, language: string | undefined): void {
  const whole = wordsIn(prose);
  const blocks = prose.querySelectorAll<HTMLElement>(
    ':is(p, h1, h2, h3, h4, h5, h6, ul, ol, blockquote):not([dir], .prose [dir] *)',
  );
  for (const block of [prose, ...blocks]) {
    const direction = directionOf(wordsIn(block), language, whole);
    if (direction) block.dir = direction;
  }
}

/** A box that scrolls by itself when what it holds is wider than the article. */
function boxed(source: Element | Text, isBlock: boolean): HTMLElement {
  const box = Object.assign(document.createElement('span'), { className: isBlock ? 'formula block' : 'formula' });
  source.replaceWith(box);
  box.append(source);
  return box;
}

async function drawFormulas(prose: HTMLElement): Promise<void> {
  const sources: { tex: string; isBlock: boolean; place(): HTMLElement }[] = [];
  for (const math of prose.querySelectorAll('math')) {
    const isBlock = math.getAttribute('display') === 'block';
    const box = boxed(math, isBlock);
    // This is how the server passes on TeX that came with no MathML.
    const tex = math.getAttribute('alttext');
    if (tex && math.querySelector(':scope > mtext:only-child')?.textContent === tex)
      sources.push({ tex, isBlock, place: () => box });
  }
  for (const text of textsIn(prose)) {
    // From the end, so that splitting the text leaves the earlier matches where they are.
    for (const match of [...text.data.matchAll(TEX_IN_TEXT)].reverse()) {
      const [whole, dollars, brackets, parentheses, dollar] = match;
      const isBlock = Boolean(dollars ?? brackets);
      function place() {
        text.splitText(match.index + whole.length);
        return boxed(text.splitText(match.index), isBlock);
      }
      sources.push({ tex: dollars ?? brackets ?? parentheses ?? dollar ?? '', isBlock, place });
    }
  }
  if (sources.length === 0) return;

  const { default: temml }: typeof import('temml') = await import(new URL('temml.js', BASE_URL).href);
  for (const { tex, isBlock, place } of sources.slice(0, MAX_FORMULAS)) {
    const drawn = document.createElement('span');
    try {
      temml.render(tex, drawn, { displayMode: isBlock, throwOnError: true, wrap: 'none', maxSize: [20, 200] });
    } catch {
      // What is not TeX after all stays as it was written.
      continue;
    }
    place().replaceChildren(...drawn.childNodes);
  }
}
