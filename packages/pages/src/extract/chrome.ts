import { measure } from './measure.ts';
import { type Element, isText, labelOf, removeAll } from './tree.ts';

const anyWord = (words: string) => new RegExp(`\\b(?:${words.trim().split(/\s+/).join('|')})\\b`);

const CHROME_TAGS = new Set(['nav', 'aside', 'footer', 'menu']);
const CHROME_ROLES = /^(?:navigation|complementary|contentinfo|banner|search|menu|menubar|dialog|alertdialog)$/;
const COMMENTS = anyWord('comments? commentlist replies respond');
const CHROME_LABELS = anyWord(`
  nav navbar navigation menu breadcrumbs? sidebar footer masthead pagination pager toolbar
  share shares sharing sharebar related\\w* recommend\\w* popular trending recirc\\w* teasers?
  newsletters? subscribe subscription signup promo\\w* cta cookies? consent modal popup
  ads? advert\\w* sponsor\\w* byline bio tags timestamp
`);
const HIDDEN_CLASS = /(?<!\S)(?:hidden|d-none|sr-only|visually-?hidden|screen-reader-text)(?!\S)/;
/** As in `hidden md:block`: hidden on phones only. */
const BREAKPOINT_CLASS = /\b(?:sm|md|lg|xl)[:-](?:block|flex|grid|inline|table)/;
const HIDDEN_STYLE = /display:\s*none|visibility:\s*hidden/i;
/** A label on something with more of the page's prose than this describes the layout, as in `page sidebar-right`. */
const MAX_PROSE_SHARE = 0.4;

/** Removes what the page's own markup calls navigation, comments, promotion or hidden. */
export function removeChrome(root: Element): void {
  const spared = holdersOfLandmarks(root);

  // Comments go first and whatever their size: they may outweigh the article, and look like one.
  const sizeWithComments = measure(root);
  const isAllProse = (element: Element) =>
    sizeWithComments(element).prose > 0 && sizeWithComments(element).prose === sizeWithComments(root).prose;
  removeAll(root, (element) => COMMENTS.test(labelOf(element)) && !spared.has(element) && !isAllProse(element));

  const sizeOf = measure(root);
  const limit = sizeOf(root).prose * MAX_PROSE_SHARE;
  removeAll(
    root,
    (element) => sizeOf(element).prose <= limit && !spared.has(element) && (isHidden(element) || isChrome(element)),
  );
}

/** Whatever its label, an element that holds a headline or the declared body is not chrome. */
function holdersOfLandmarks(root: Element): Set<Element> {
  const holders = new Set<Element>();
  const visit = (element: Element): void => {
    const children = element.children.filter((child): child is Element => !isText(child));
    children.forEach(visit);
    const isLandmark =
      element.name === 'h1' || element.name === 'main' || element.attributes.itemprop === 'articleBody';
    const holdsOne = !CHROME_TAGS.has(element.name) && children.some((child) => holders.has(child));
    if (isLandmark || holdsOne) holders.add(element);
  };
  visit(root);
  return holders;
}

function isChrome(element: Element): boolean {
  return (
    CHROME_TAGS.has(element.name) ||
    CHROME_ROLES.test(element.attributes.role ?? '') ||
    CHROME_LABELS.test(labelOf(element))
  );
}

function isHidden({ attributes }: Element): boolean {
  return (
    attributes.hidden !== undefined ||
    HIDDEN_STYLE.test(attributes.style ?? '') ||
    (HIDDEN_CLASS.test(attributes.class ?? '') && !BREAKPOINT_CLASS.test(attributes.class ?? ''))
  );
}
