import { names } from '../html/elements.ts';
import { childElements, type Element, isText, type Node } from '../html/tree.ts';
import {
  anyWord,
  gap,
  hasLabel,
  isBlock,
  isCallout,
  isDataTable,
  isLink,
  isMedia,
  isStreamed,
  labelOf,
} from './elements.ts';
import type { Footnotes } from './footnotes.ts';
import { type Line, lengthOf, SENTENCE_LENGTH } from './lines.ts';

const CHROME_TAGS = names('nav footer menu dialog');
const CHROME_ROLES = names('navigation complementary contentinfo banner search menu menubar dialog alertdialog');
export const COMMENTS = anyWord('comments commentlist replies respond');
/** On a front page, this may name a section of opinion. */
const ONE_COMMENT = anyWord('comment');
/** What a site puts around every page. */
export const FRAME_LABELS = anyWord(`
  nav navbar navigation (?:mega|sub)?menu dropdown breadcrumbs? sidebar footer pagination pager blogroll cookies? consent gdpr modal
`);
/** What is chrome beside an article, but on a front page may be a list of posts or a part of a card. */
const EXTRA_LABELS = anyWord(`
  masthead toolbar share shares sharing sharebar socials? likes related\\w* recommend\\w* popular trending recirc\\w*
  newsletters? subscribe subscription signup donat\\w* promo\\w* cta popup
  ads? advert\\w* sponsor\\w* bio tags categories disclaimer disclosure copyright
`);
const BYLINE = anyWord('byline authors? meta timestamp');
const SIGNATURE = anyWord('\\w*signatures? sig');
const FOLD = anyWord('accordion faqs?');
const HIDDEN_CLASS = /(?<!\S)(?:hidden|d-none|sr-only|visually-?hidden|screen-reader-text)(?!\S)/;
/** As in `hidden md:block`: hidden on phones only. */
const BREAKPOINT_CLASS = /\b(?:sm|md|lg|xl)[:-](?:block|flex|grid|inline|table)/;
const HIDDEN_STYLE = /display:\s*none|visibility:\s*hidden/i;
/** A label on something with more of the page's prose than this may describe the layout, as in `page sidebar-right`. */
const MAX_PROSE_SHARE = 0.4;

/**
 * Removes what the page's own markup calls navigation, comments, promotion or hidden.
 * Returns the elements that it calls so, but that were left because they hold much of the page's prose.
 */
export function removeChrome(root: Element, footnotes: Footnotes, wanted: Line[] = []): Element[] {
  const spared = holdersOfLandmarks(root, footnotes);
  for (const line of wanted) for (const block of line.path) spared.add(block);

  // Comments go first and whatever their size: they may outweigh the article, and look like one.
  const sizeWithComments = measure(root);
  const isAllProse = (element: Element) =>
    sizeWithComments(element).prose > 0 && sizeWithComments(element).prose === sizeWithComments(root).prose;
  removeAll(
    root,
    (element) => hasLabel(element, [COMMENTS, ONE_COMMENT]) && !spared.has(element) && !isAllProse(element),
  );
  return removeUnwanted(root, spared, [FRAME_LABELS, EXTRA_LABELS, BYLINE]);
}

/** In a thread, comments and bylines are content, and what each writer puts under every post is not. */
export function removeThreadChrome(root: Element): void {
  const spared = holdersOfLandmarks(root, new Map());
  removeAll(root, (element) => SIGNATURE.test(labelOf(element)) && !spared.has(element));
  removeUnwanted(root, spared, [FRAME_LABELS, EXTRA_LABELS]);
}

function removeUnwanted(root: Element, spared: Set<Element>, labels: RegExp[]): Element[] {
  const sizeOf = measure(root);
  const limit = sizeOf(root).prose * MAX_PROSE_SHARE;
  const doubtful: Element[] = [];
  removeAll(root, (element, place) => {
    if (spared.has(element)) return false;
    const { length, code, prose } = sizeOf(element);
    // Highlighters wrap code in a `code-toolbar`.
    const isUnwanted =
      (isHidden(element) && !isFolded(element, place)) || (isChrome(element, place, labels) && code <= length / 2);
    if (isUnwanted && prose > limit) doubtful.push(element);
    return isUnwanted && prose <= limit;
  });
  return doubtful;
}

/** Whatever its label, an element that holds a headline, the declared body or a footnote is not chrome. */
function holdersOfLandmarks(root: Element, footnotes: Footnotes): Set<Element> {
  const holders = new Set<Element>();
  const visit = (element: Element): { holdsArticle: boolean; holdsNote: boolean } => {
    const { tagName, properties } = element;
    const inner = childElements(element).map(visit);
    const holdsNote = footnotes.has(element) || inner.some((child) => child.holdsNote);
    const isLandmark = tagName === 'h1' || tagName === 'main' || properties.itemprop === 'articleBody';
    const canHoldArticle = !CHROME_TAGS.has(tagName) && tagName !== 'aside';
    const holdsArticle = isLandmark || (canHoldArticle && inner.some((child) => child.holdsArticle));
    if (holdsArticle || holdsNote) holders.add(element);
    return { holdsArticle, holdsNote };
  };
  visit(root);
  return holders;
}

/** Whether an element is chrome by its tag or its role, whatever its labels. */
export const isMarkedAsChrome = ({ tagName, properties }: Element): boolean =>
  CHROME_TAGS.has(tagName) || CHROME_ROLES.has(properties.role ?? '');

function isChrome(element: Element, place: Place, labels: RegExp[]): boolean {
  if (isMarkedAsChrome(element)) return true;
  if (hasLabel(element, labels)) return !isInSentence(element, place);
  // An aside among paragraphs is the writer's own.
  return (
    element.tagName === 'aside' &&
    !isCallout(element) &&
    !neighboursOf(place).some((node) => !isText(node) && node.tagName === 'p')
  );
}

function isInSentence(element: Element, place: Place): boolean {
  const isLongText = (node: Node) => isText(node) && lengthOf(node.value) >= SENTENCE_LENGTH / 2;
  return !isBlock(element) && place.parent.tagName === 'p' && neighboursOf(place).some(isLongText);
}

export function isHidden(element: Element): boolean {
  const { properties, children } = element;
  // A formula that is drawn as a picture keeps its MathML hidden beside it.
  if (children.some((child) => !isText(child) && child.tagName === 'math')) return false;
  return (
    (properties.hidden !== undefined && !isStreamed(element)) ||
    HIDDEN_STYLE.test(properties.style ?? '') ||
    (HIDDEN_CLASS.test(properties.class ?? '') && !BREAKPOINT_CLASS.test(properties.class ?? ''))
  );
}

/** A panel of an accordion or of tabs is hidden only until the reader opens it. */
function isFolded(element: Element, { parent }: Place): boolean {
  const { role, hidden } = element.properties;
  return (
    hidden === 'until-found' ||
    role === 'region' ||
    role === 'tabpanel' ||
    FOLD.test(`${labelOf(parent)} ${labelOf(element)}`)
  );
}

interface Size {
  length: number;
  /** The part of `length` that is in blocks of code. */
  code: number;
  /** The part of `length` that is in blocks long enough to be sentences, and not inside links. */
  prose: number;
}

/** Measures every element under `root` in one pass, and returns the look-up. */
function measure(root: Element): (element: Element) => Size {
  const sizes = new Map<Node, Size>();

  /** `loose` is the unlinked text that no block inside the element has claimed. */
  function visit(element: Element): Size & { loose: number } {
    const size = { length: 0, code: 0, prose: 0, loose: 0 };
    for (const child of element.children) {
      if (isText(child)) {
        const length = lengthOf(child.value);
        size.length += length;
        size.loose += length;
        continue;
      }
      if (isMedia(child)) continue;
      const inner = visit(child);
      size.length += inner.length;
      size.code += inner.code;
      size.prose += inner.prose;
      size.loose += inner.loose;
    }
    if (element.tagName === 'pre') size.code = size.length;
    if (isLink(element)) {
      Object.assign(size, { prose: 0, loose: 0 });
    } else if (isBlock(element)) {
      if (size.loose >= SENTENCE_LENGTH) size.prose += size.loose;
      size.loose = 0;
    }
    sizes.set(element, size);
    return size;
  }

  visit(root);
  return (element) => sizes.get(element) ?? { length: 0, code: 0, prose: 0 };
}

interface Place {
  parent: Element;
  index: number;
}

/** Few enough that asking for every child's neighbours takes linear time. */
const NEIGHBOURS = 6;

const neighboursOf = ({ parent, index }: Place): Node[] =>
  parent.children.slice(Math.max(index - NEIGHBOURS, 0), index + NEIGHBOURS + 1);

/** Removes the elements that pass `test`, outermost first. In code, data and media, labels mean something else. */
function removeAll(root: Element, test: (element: Element, place: Place) => boolean): void {
  const kept: Node[] = [];
  root.children.forEach((child, index) => {
    if (isText(child) || !test(child, { parent: root, index })) kept.push(child);
    else if (isBlock(child)) kept.push(gap());
  });
  root.children = kept;
  for (const child of root.children) {
    if (isText(child) || child.tagName === 'pre' || child.tagName === 'code' || isMedia(child) || isDataTable(child))
      continue;
    removeAll(child, test);
  }
}
