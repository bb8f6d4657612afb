import { type FeedItem, timeOf } from '@freshet/client';
import { useMemo } from 'preact/hooks';
import { hrefOf, type Route } from '../state/route.ts';
import { useSession } from '../state/session.ts';
import { ago, dateAndTime } from '../words.ts';
import { ImageFinder } from './image-finder.ts';
import { Picture } from './picture.tsx';
import { stageOf } from './stages.tsx';

export const headlineOf = (item: FeedItem) => item.title || item.description || 'Untitled';

export function Cards({ items, route, now }: { items: FeedItem[]; route: Route; now: number }) {
  const { feeds } = useSession().freshet;
  const finder = useMemo(() => new ImageFinder(feeds), [feeds]);
  return (
    <div class="cards">
      {items.map((item) => (
        <article key={item.id} class="card" data-stage={stageOf(item, now)}>
          <Picture item={item} finder={finder} />
          <div class="card-text">
            <h2 dir="auto">
              <a href={hrefOf({ ...route, item: item.id })} data-item={item.id}>
                {headlineOf(item)}
              </a>
            </h2>
            <p dir="auto">{item.title && item.description}</p>
            <footer>
              <bdi>{item.feedTitle}</bdi>
              <time dateTime={new Date(timeOf(item)).toISOString()} title={dateAndTime(timeOf(item))}>
                {ago(timeOf(item), now)}
              </time>
            </footer>
          </div>
        </article>
      ))}
    </div>
  );
}

const cardLinks = () => [...document.querySelectorAll<HTMLElement>('.card a')];

/** Moves the focus to the next or the previous card; from elsewhere, to the first that is on screen. */
export function stepFocus(step: 1 | -1): void {
  const links = cardLinks();
  const focused = links.findIndex((link) => link.matches(':focus'));
  const next = focused < 0 ? links.find((link) => link.getBoundingClientRect().top > 0) : links[focused + step];
  next?.focus({ preventScroll: true });
  next?.closest('.card')?.scrollIntoView({ block: 'nearest' });
}

export function focusCard(itemId: string): void {
  cardLinks()
    .find((link) => link.dataset.item === itemId)
    ?.focus();
}
