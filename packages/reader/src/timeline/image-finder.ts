import { type Freshet, ImageStatus, type PrefetchedImage } from '@freshet/client';

const LARGEST_BATCH = 50;
const GATHER_MS = 100;
const RETRY_MS = 3000;
const MOST_TRIES = 4;

interface Wish {
  tries: number;
  onFound(image: PrefetchedImage): void;
}

/** Gathers the cards on screen that lack a picture into `BatchPrefetchImages` calls, one at a time. */
export class ImageFinder {
  readonly #feeds: Freshet['feeds'];
  readonly #wishes = new Map<string, Wish>();
  #isAtWork = false;

  constructor(feeds: Freshet['feeds']) {
    this.#feeds = feeds;
  }

  /** Looks for an item's picture, until the returned function is called. */
  find(itemId: string, onFound: Wish['onFound']): () => void {
    this.#wishes.set(itemId, { tries: 0, onFound });
    if (!this.#isAtWork) void this.#work();
    return () => this.#wishes.delete(itemId);
  }

  async #work(): Promise<void> {
    this.#isAtWork = true;
    while (this.#wishes.size > 0) {
      const hasNewWish = [...this.#wishes.values()].some(({ tries }) => tries === 0);
      await new Promise((resolve) => setTimeout(resolve, hasNewWish ? GATHER_MS : RETRY_MS));
      await this.#ask([...this.#wishes].slice(0, LARGEST_BATCH));
    }
    this.#isAtWork = false;
  }

  async #ask(batch: [string, Wish][]): Promise<void> {
    if (batch.length === 0) return;
    // A card looks fine without its picture, so a failed call only uses up a try.
    const response = await this.#feeds.batchPrefetchImages({ itemIds: batch.map(([id]) => id) }).catch(() => undefined);
    for (const [index, [id, wish]] of batch.entries()) {
      const image = response?.images[index];
      const isSettled = image !== undefined && image.status !== ImageStatus.PENDING;
      if (isSettled || ++wish.tries === MOST_TRIES) this.#wishes.delete(id);
      if (isSettled) wish.onFound(image);
    }
  }
}
