import { isLink } from '../../articles/elements.ts';
import { type Element, find } from '../../html/tree.ts';
import type { PageRule } from '../entry.ts';
import { dateOf, type Page, type Post, postOf, shownText, titleIn } from './post.ts';

const ofEntry = (property: string) => `.${property}:not(.h-card, .h-card *, .h-cite *)`;

/** Microformats 2. An entry's author and what it cites have the same properties. */
export const H_FEED: PageRule = {
  item: '.h-entry',
  link: ofEntry('u-url'),
  title: `${ofEntry('p-name')}:not(.e-content)`,
  date: ofEntry('dt-published'),
};

const PLAIN_CLASS = /^[a-z][a-z_-]*$/i;
/** More kinds of card than this make a rule that nobody could edit. */
const MAX_SELECTORS = 12;
const MAX_STEPS = 6;

/** The posts that a rule selects. A card without a link is none. */
export function postsByRule(page: Page, rule: PageRule): Post[] {
  const { tree } = page;
  const linkAt = (element?: Element) => element && (tree.lineOf(element).find(isLink) ?? find(element, isLink));
  return tree.select(rule.item).flatMap((card) => {
    const [linked, titled, dated] = [rule.link, rule.title, rule.date].map((selector) =>
      selector ? tree.select(selector, card)[0] : undefined,
    );
    const heading = titled ?? titleIn(card);
    const link = linkAt(linked) ?? linkAt(heading) ?? linkAt(card);
    if (!link) return [];
    const text = shownText(heading ?? link);
    // A note has no title, and its date is its link.
    const isDate = !heading && (find(link, ({ tagName }) => tagName === 'time') ?? link) === dated;
    const post = postOf(page, card, link.properties.href ?? '', isDate ? '' : text);
    return post.url ? { ...post, publishedAt: dated ? dateOf(dated) : post.publishedAt } : [];
  });
}

/** The tag of these elements, and a class that they all have. */
function stepOf([first, ...others]: Element[]): string {
  const classesOf = (element?: Element) => element?.properties.class?.split(/\s+/) ?? [];
  const shared = classesOf(first).find(
    (name) => PLAIN_CLASS.test(name) && others.every((other) => classesOf(other).includes(name)),
  );
  const tag = first && others.every(({ tagName }) => tagName === first.tagName) && first.tagName;
  return `${tag && /^[a-z][a-z\d-]*$/.test(tag) ? tag : '*'}${shared ? `.${shared}` : ''}`;
}

/** A selector for cards of one kind. It names what is around them until it takes in nothing but `wanted`. */
function selectorOf({ tree }: Page, cards: Element[], wanted: Set<Element>): string {
  const lines = cards.map((card) => tree.lineOf(card));
  const steps: string[] = [];
  for (let depth = 0; depth < MAX_STEPS && lines.every((line) => line[depth]); depth++) {
    steps.unshift(stepOf(lines.flatMap((line) => line[depth] ?? [])));
    if (tree.select(steps.join(' > ')).every((element) => wanted.has(element))) break;
  }
  return steps.join(' > ');
}

/** A rule for posts that were found without one, each list of one kind of card. It is where a user's own can start. */
export function ruleFor(page: Page, lists: (Post & { card: Element; link: Element })[][]): PageRule {
  const posts = lists.flat();
  const wanted = new Set(posts.map(({ card }) => card));
  const selectors = lists.slice(0, MAX_SELECTORS).map((list) => {
    const cards = list.map(({ card }) => card);
    return selectorOf(page, cards, wanted);
  });
  /** The first of the selectors that gives, in every card, what was found there. */
  const fitting = (candidates: string[], isRight: (element: Element, post: Post) => boolean) =>
    candidates.find((selector) =>
      posts.every((post) =>
        page.tree
          .select(selector, post.card)
          .slice(0, 1)
          .some((it) => isRight(it, post)),
      ),
    ) ?? '';
  const link = stepOf(posts.map((post) => post.link));
  const heading = stepOf(posts.map((post) => titleIn(post.card) ?? post.link));
  return {
    item: [...new Set(selectors)].join(', '),
    link: fitting([`${heading} ${link}`, link], ({ properties }, { href }) => properties.href === href),
    title: fitting([heading, link], (element, { title }) => shownText(element) === title),
    date: fitting(['time', '[class*=date]'], (element, { publishedAt }) => dateOf(element) === publishedAt),
  };
}
