import type { Footnotes } from './footnotes.ts';
import { anyWord, isCallout, labelOf } from './labels.ts';
import { lengthOf, measure, SENTENCE_LENGTH } from './measure.ts';
import { type Element, elementsIn, isBlock, isText, type Node, neighboursOf, type Place, removeAll } from './tree.ts';

const CHROME_TAGS = new Set(['nav', 'footer', 'menu']);
const CHROME_ROLES = /^(?:navigation|complementary|contentinfo|banner|search|menu|menubar|dialog|alertdialog)$/;
const COMMENTS = anyWord('comments? commentlist replies respond');
const CHROME_LABELS = anyWord(`
  nav navbar navigation menu breadcrumbs? sidebar footer masthead pagination pager toolbar
  share shares sharing sharebar socials? likes related\\w* recommend\\w* popular trending recirc\\w*
  newsletters? subscribe subscription signup donat\\w* promo\\w* cta cookies? consent gdpr modal popup
  ads? advert\\w* sponsor\\w* byline authors? bio meta tags categories timestamp disclaimer disclosure copyright
`);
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
export function removeChrome(root: Element, footnotes: Footnotes): Element[] {
  const spared = holdersOfLandmarks(root, footnotes);

  // Comments go first and whatever their size: they may outweigh the article, and look like one.
  const sizeWithComments = measure(root);
  const isAllProse = (element: Element) =>
    sizeWithComments(element).prose > 0 && sizeWithComments(element).prose === sizeWithComments(root).prose;
  removeAll(root, (element) => COMMENTS.test(labelOf(element)) && !spared.has(element) && !isAllProse(element));

  const sizeOf = measure(root);
  const limit = sizeOf(root).prose * MAX_PROSE_SHARE;
  const doubtful: Element[] = [];
  removeAll(root, (element, place) => {
    if (spared.has(element)) return false;
    const { length, code, prose } = sizeOf(element);
    // Highlighters wrap code in a `code-toolbar`.
    const isUnwanted = isHidden(element) || (isChrome(element, place) && code <= length / 2);
    if (isUnwanted && prose > limit) doubtful.push(element);
    return isUnwanted && prose <= limit;
  });
  return doubtful;
}

/** Whatever its label, an element that holds a headline, the declared body or a footnote is not chrome. */
function holdersOfLandmarks(root: Element, footnotes: Footnotes): Set<Element> {
  const holders = new Set<Element>();
  const visit = (element: Element): { holdsArticle: boolean; holdsNote: boolean } => {
    const { name, attributes } = element;
    const inner = elementsIn(element).map(visit);
    const holdsNote = footnotes.has(element) || inner.some((child) => child.holdsNote);
    const isLandmark = name === 'h1' || name === 'main' || attributes.itemprop === 'articleBody';
    const canHoldArticle = !CHROME_TAGS.has(name) && name !== 'aside';
    const holdsArticle = isLandmark || (canHoldArticle && inner.some((child) => child.holdsArticle));
    if (holdsArticle || holdsNote) holders.add(element);
    return { holdsArticle, holdsNote };
  };
  visit(root);
  return holders;
}

function isChrome(element: Element, place: Place): boolean {
  if (CHROME_TAGS.has(element.name) || CHROME_ROLES.test(element.attributes.role ?? '')) return true;
  if (CHROME_LABELS.test(labelOf(element))) return !isInSentence(element, place);
  // An aside among paragraphs is the writer's own.
  return (
    element.name === 'aside' &&
    !isCallout(element) &&
    !neighboursOf(place).some((node) => !isText(node) && node.name === 'p')
  );
}

function isInSentence(element: Element, place: Place): boolean {
  const isLongText = (node: Node) => isText(node) && lengthOf(node.text) >= SENTENCE_LENGTH / 2;
  return !isBlock(element) && place.parent.name === 'p' && neighboursOf(place).some(isLongText);
}

function isHidden({ attributes, children }: Element): boolean {
  // A formula that is drawn as a picture keeps its MathML hidden beside it.
  if (children.some((child) => !isText(child) && child.name === 'math')) return false;
  return (
    attributes.hidden !== undefined ||
    HIDDEN_STYLE.test(attributes.style ?? '') ||
    (HIDDEN_CLASS.test(attributes.class ?? '') && !BREAKPOINT_CLASS.test(attributes.class ?? ''))
  );
}
