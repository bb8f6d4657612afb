import { sleep, systemClock } from '@freshet/base/clock';
import { MAX_PREFETCHED_ITEMS } from '@freshet/base/contract';
import { type FeedItem, type Freshet, ImageStatus, type PrefetchedImage } from '@freshet/client';
import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import { thumbHashToDataURL } from 'thumbhash';
import { hueOf, initialOf } from '../feeds/feed-icon.tsx';
import { useOnScreen } from '../state/hooks.ts';

const GATHER_MS = 100;
const RETRY_MS = 3000;
const MOST_TRIES = 4;

interface Search {
  tries: number;
  onFound(image: PrefetchedImage): void;
}

/** Gathers the cards on screen that lack a picture into `BatchPrefetchImages` calls, one at a time. */
export class ImageFinder {
  readonly #searches = new Map<string, Search>();
  #isAtWork = false;

  constructor(private readonly feeds: Freshet['feeds']) {}

  /** Looks for an item's picture, until the returned function is called. */
  find(itemId: string, onFound: Search['onFound']): () => void {
    this.#searches.set(itemId, { tries: 0, onFound });
    if (!this.#isAtWork) void this.#work();
    return () => this.#searches.delete(itemId);
  }

  async #work(): Promise<void> {
    this.#isAtWork = true;
    while (this.#searches.size > 0) {
      const hasNew = [...this.#searches.values()].some(({ tries }) => tries === 0);
      await sleep(systemClock, hasNew ? GATHER_MS : RETRY_MS);
      await this.#ask([...this.#searches].slice(0, MAX_PREFETCHED_ITEMS));
    }
    this.#isAtWork = false;
  }

  async #ask(batch: [string, Search][]): Promise<void> {
    if (batch.length === 0) return;
    // A card looks fine without its picture, so a failed call only uses up a try.
    const response = await this.feeds.batchPrefetchImages({ itemIds: batch.map(([id]) => id) }).catch(() => undefined);
    for (const [index, [id, search]] of batch.entries()) {
      const image = response?.images[index];
      const isSettled = image !== undefined && image.status !== ImageStatus.PENDING;
      if (isSettled || ++search.tries === MOST_TRIES) this.#searches.delete(id);
      if (isSettled) search.onFound(image);
    }
  }
}

interface Props {
  item: FeedItem;
  /** The show's, for an episode with no picture of its own. */
  cover: string | undefined;
  finder: ImageFinder;
}

/** A box of fixed shape: the feed's initial, under the ThumbHash, under the thumbnail, as each becomes known. */
export function Picture({ item, cover, finder }: Props) {
  const box = useRef<HTMLDivElement>(null);
  const [found, setFound] = useState<PrefetchedImage | undefined>(undefined);
  const [loadedUrl, setLoadedUrl] = useState('');
  const isWanted = useOnScreen(box, '200px', !item.ogImageProxyUrl && !found);
  useEffect(() => (isWanted ? finder.find(item.id, setFound) : undefined), [finder, item.id, isWanted]);

  const source = !item.ogImageProxyUrl && found?.status === ImageStatus.CACHED ? found : item;
  const url = source.ogImageProxyUrl || cover;
  const hash = source.thumbnail?.thumbhash;
  const placeholder = useMemo(() => hash?.length && thumbHashToDataURL(hash), [hash]);
  return (
    <div ref={box} class="picture" style={{ '--hue': hueOf(item.feedTitle) }} aria-hidden="true">
      <span class="initial">{initialOf(item.feedTitle)}</span>
      {placeholder ? <img class="placeholder" src={placeholder} alt="" /> : null}
      {url && (
        <img
          class="thumbnail"
          data-loaded={url === loadedUrl}
          loading="lazy"
          src={url}
          alt=""
          onLoad={() => setLoadedUrl(url)}
        />
      )}
    </div>
  );
}
