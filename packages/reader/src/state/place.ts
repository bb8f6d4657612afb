/** Where the reader is in a list. It goes by a card, since arrivals change what lies at a scroll position. */
export interface Place {
  /** Finds the card. */
  selector: string;
  /** How far the card is from the top of the window, in pixels. */
  top: number;
  /** How many cards are worth loading in search of it. */
  reach: number;
}

/** Allows for what has arrived above a card since it was seen. */
const SPARE_REACH = 200;

const cardSelector = (itemId: string) => `.card[data-item="${CSS.escape(itemId)}"]`;

const allCards = () => [...document.querySelectorAll<HTMLElement>('.card')];

/** Undefined at the top of the list, where new items should show. */
export function currentPlace(): Place | undefined {
  const cards = scrollY > 0 ? allCards() : [];
  const index = cards.findIndex((card) => card.getBoundingClientRect().top >= 0);
  const card = cards[index];
  if (!card?.dataset.item) return undefined;
  return {
    selector: cardSelector(card.dataset.item),
    top: card.getBoundingClientRect().top,
    reach: index + SPARE_REACH,
  };
}

/** The first card that is more than a day old. */
export function placeOfOlderItems(): Place {
  return { selector: '.card[data-stage="expired"]', top: innerHeight / 2, reach: allCards().length + 2 * SPARE_REACH };
}

/** Scrolls to a place, and says whether its card was there. */
export function scrollToPlace({ selector, top }: Place): boolean {
  const card = document.querySelector(selector);
  if (card) scrollBy(0, card.getBoundingClientRect().top - top);
  return card !== null;
}

const focusedCard = () => document.activeElement?.closest<HTMLElement>('.card') ?? undefined;

export const focusedItemId = () => focusedCard()?.dataset.item;

function focus(card: Element | null | undefined, { scroll }: { scroll: boolean }): void {
  card?.querySelector('a')?.focus({ preventScroll: true });
  if (scroll) card?.scrollIntoView({ block: 'nearest' });
}

/** Moves the focus to the next or the previous card; from elsewhere or out of sight, to the first that is on screen. */
export function stepFocus(step: 1 | -1): void {
  const cards = allCards();
  const edge = document.querySelector('.top-bar')?.getBoundingClientRect().bottom ?? 0;
  const box = focusedCard()?.getBoundingClientRect();
  const from = box && box.bottom > edge && box.top < innerHeight ? focusedCard() : undefined;
  const next = from ? cards[cards.indexOf(from) + step] : cards.find((card) => card.getBoundingClientRect().top > 0);
  focus(next, { scroll: true });
}

/** Gives an item's card the focus. The list moves only when the card is out of sight. */
export function focusCard(itemId: string): void {
  const card = document.querySelector(cardSelector(itemId));
  if (!card) return;
  const { top, bottom } = card.getBoundingClientRect();
  const middle = (top + bottom) / 2;
  focus(card, { scroll: middle < 0 || middle > innerHeight });
}
