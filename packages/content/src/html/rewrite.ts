import { Anchors, leadsToNote } from './anchors.ts';
import { codeInTable, languageOf, plainCodeBlock } from './code-blocks.ts';
import { BLOCKS, DROPPED, KEPT, RENAMED } from './elements.ts';
import { formulaInScript, formulaOf, repeatsFormula } from './formulas.ts';
import { isInvisible } from './image-urls.ts';
import { EMBED_LABEL, TASK_BOXES } from './notation.ts';
import { MAX_DEPTH, TooComplexError } from './parse.ts';
import { labelOfDrawing, Pictures } from './pictures.ts';
import {
  type Attributes,
  directionOf,
  type Element,
  element,
  findAll,
  findTag,
  type Node,
  rawText,
  text,
} from './tree.ts';
import { httpUrl, linkUrl } from './url.ts';

/** Short relative links against a long base could otherwise multiply the size of the output. */
const MAX_URL_CHARACTERS = 10_000_000;
const REL = 'noopener noreferrer';
const SVG_FILE = /^[^?#]*\.svg(?:$|[?#])/i;
/** Word processors raise and lower text by a style. */
const RAISED = /vertical-align:\s*(super|sub)\b/;

/** What an element's ancestors say about it. */
interface Place {
  language: string;
  isInItem: boolean;
  isInCode: boolean;
  isRaised: boolean;
}

/**
 * Turns a publisher's markup into the plain elements that mean the same: absolute URLs, links for embeds, one picture
 * for each picture, and so on. It is not what makes the result safe: the allow-list comes after it.
 */
export function rewrite(root: Element, baseUrl: string): Element {
  return new Rewriter(baseUrl).rewrite(root);
}

class Rewriter {
  readonly #anchors: Anchors;
  readonly #pictures: Pictures;
  #urlCharacters = 0;
  #depth = 0;

  constructor(private readonly baseUrl: string) {
    this.#anchors = new Anchors(baseUrl);
    this.#pictures = new Pictures(baseUrl);
  }

  rewrite(root: Element): Element {
    const children = this.#children(root, { language: '', isInItem: false, isInCode: false, isRaised: false });
    this.#anchors.join();
    return element('div', {}, children);
  }

  #children(parent: Element, place: Place, output: Node[] = []): Node[] {
    if (this.#depth++ > MAX_DEPTH) throw new TooComplexError();
    const siblings = parent.children;
    for (let index = 0; index < siblings.length; index++) {
      const node = siblings[index];
      if (node?.type === 'text') {
        this.#pictures.passText(node.value);
        output.push(node);
      } else if (node && !repeatsFormula(node, siblings, index)) {
        const result = this.#element(node, place, output);
        if (result) output.push(result);
      }
    }
    this.#depth--;
    return output;
  }

  /** What replaces `source`. If that is several nodes, they are added to `output` instead. */
  #element(source: Element, place: Place, output: Node[]): Node | undefined {
    const { tagName, properties } = source;
    const formula = formulaOf(source);
    if (formula) return formula;
    switch (tagName) {
      case 'a':
        return isPermalink(source) ? undefined : this.#link(source, place);
      case 'img':
        return this.#image(properties);
      case 'picture':
        return this.#image(this.#pictures.attributesOf(source));
      case 'noscript':
        this.#addFallbacks(source, output);
        return undefined;
      case 'iframe':
      case 'embed':
      case 'video':
      case 'audio':
        // Players stand apart by themselves, but their links would run together.
        if (isEmbedLink(output.at(-1))) output.push(text(' '));
        return this.#embed(source);
      case 'svg':
        return labelOfDrawing(source);
      case 'script':
        return formulaInScript(source);
      case 'input':
        return taskBox(properties, place);
      case 'pre':
      case 'table': {
        const pre = place.isInCode ? undefined : tagName === 'pre' ? source : codeInTable(source);
        return pre
          ? this.#keep(plainCodeBlock(pre, place.language), { ...place, isInCode: true })
          : this.#keep(source, place);
      }
    }
    if (tagName === 'object' && SVG_FILE.test(properties.data ?? '')) return this.#embed(source);
    if (DROPPED.has(tagName) || properties.class === 'MathJax_Preview') return undefined;
    if (KEPT.has(tagName) || RENAMED.has(tagName)) return this.#keep(source, place);
    if (directionOf(source)) {
      const holdsBlocks = source.children.some((child) => child.type === 'element' && BLOCKS.has(child.tagName));
      return this.#keep({ ...source, tagName: holdsBlocks ? 'div' : 'span' }, place);
    }
    this.#children(source, place, output);
    return undefined;
  }

  #keep(source: Element, place: Place): Element {
    const { id, style } = source.properties;
    const raised = source.tagName === 'span' && style && !place.isRaised && RAISED.exec(style)?.[1]?.slice(0, 3);
    const tagName = raised || (RENAMED.get(source.tagName) ?? source.tagName);
    const kept = element(tagName, source.properties);
    if (id !== undefined) {
      const { id: _, ...others } = source.properties;
      kept.properties = others;
      this.#anchors.addTarget(id, kept);
    }
    keepDirection(source, kept);
    kept.children = this.#children(source, placeWithin(kept, place));
    return kept;
  }

  #link(source: Element, place: Place): Element {
    const { href = '', title, id, name } = source.properties;
    const link = this.#linkTo(linkUrl(href, this.baseUrl), title);
    keepDirection(source, link);
    this.#anchors.addLink(link);
    if (id) this.#anchors.addTarget(id, link);
    if (name) this.#anchors.addTarget(name, link);
    this.#children(source, place, link.children);
    return !place.isRaised && isFootnoteMark(source) ? element('sup', {}, [link]) : link;
  }

  #linkTo(href: string, title?: string): Element {
    this.#countUrl(href);
    if (!href) return element('span');
    return element('a', title ? { href, rel: REL, title } : { href, rel: REL });
  }

  #image(attributes: Attributes, isFallback = false): Node | undefined {
    const image = this.#pictures.show(attributes, isFallback);
    if (image?.type === 'element') this.#countUrl(image.properties.src);
    return image;
  }

  /** The text in a `<noscript>` only asks for scripts, but lazy loaders keep real pictures and players there. */
  #addFallbacks(noscript: Element, output: Node[]): void {
    for (const media of findAll(noscript, ({ tagName }) => /^(?:img|iframe|video|audio)$/.test(tagName))) {
      const shown = media.tagName === 'img' ? this.#image(media.properties, true) : this.#embed(media);
      if (shown) output.push(shown);
    }
  }

  /** A player or a frame becomes a link to what it shows. What it holds is for browsers that cannot show that. */
  #embed(source: Element): Node | undefined {
    for (const { properties } of [source, ...findAll(source, ({ tagName }) => tagName === 'source')]) {
      const url = httpUrl(properties['data-src'] || properties.src || properties.data || '', this.baseUrl);
      if (!url || isInvisible(properties)) continue;
      const title = (properties.title ?? source.properties.title ?? '').trim();
      if (SVG_FILE.test(url)) return this.#image({ src: url, alt: title });
      const link = this.#linkTo(url);
      link.properties[EMBED_LABEL] = '';
      link.children.push(text(title || url));
      return link;
    }
    const poster = findTag(source, 'img');
    return poster && this.#image(poster.properties, true);
  }

  #countUrl(url = ''): void {
    this.#urlCharacters += url.length;
    if (this.#urlCharacters > MAX_URL_CHARACTERS) throw new TooComplexError();
  }
}

const isEmbedLink = (node?: Node) => node?.type === 'element' && EMBED_LABEL in node.properties;

function keepDirection(source: Element, kept: Element): void {
  const dir = directionOf(source);
  if (dir) kept.properties = { ...kept.properties, dir };
}

function placeWithin(parent: Element, place: Place): Place {
  if (parent.tagName === 'li') return { ...place, isInItem: true };
  if (parent.tagName === 'sup' || parent.tagName === 'sub') return { ...place, isRaised: true };
  const language =
    parent.tagName === 'div' && /highlight|code/i.test(parent.properties.class ?? '') && languageOf(parent);
  return language ? { ...place, language } : place;
}

/** A box becomes a character, so that content never holds a form control. Outside a list, most boxes are toggles. */
function taskBox({ type, checked, disabled }: Attributes, place: Place): Node | undefined {
  if (type?.toLowerCase() !== 'checkbox' || !(place.isInItem || disabled !== undefined)) return undefined;
  return text(`${checked === undefined ? TASK_BOXES.open : TASK_BOXES.done} `);
}

/** A number that links to a note, and that only the publisher's style sheet would have raised. */
function isFootnoteMark(link: Element): boolean {
  return leadsToNote(link) && /^\d{1,3}$/.test(rawText(link).trim()) && !findTag(link, 'sup');
}

/** The sign beside a heading that a style sheet shows only under the pointer. */
function isPermalink(link: Element): boolean {
  const { href = '', class: classes = '' } = link.properties;
  return (
    href.includes('#') &&
    /anchor|(?:header|hash-|perma)link/i.test(classes) &&
    /^\s*(?:[¶#§\u200b]|🔗)\s*$/u.test(rawText(link))
  );
}
