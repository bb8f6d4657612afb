import { allCards, cardSelector } from '../state/place.ts';

const focusedCard = () => document.activeElement?.closest<HTMLElement>('.card') ?? undefined;

export const focusedItemId = () => focusedCard()?.dataset.item;

function focus(card: Element | null | undefined, { scroll }: { scroll: boolean }): void {
  card?.querySelector('a')?.focus({ preventScroll: true });
  if (scroll) card?.scrollIntoView({ block: 'nearest' });
}

/** Moves the focus to the next or the previous card; from elsewhere, to the first that is on screen. */
export function stepFocus(step: 1 | -1): void {
  const cards = allCards();
  const from = focusedCard();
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
