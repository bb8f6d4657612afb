import { createOgpLookup } from '@freshet/pages';
import type { CollectorOptions } from '../options.ts';
import { startItemTasks } from './item-tasks.ts';

/** Finds the image or description that an item lacks on its page, after saving and out of collection's way. */
export function startOgpLookup(context: CollectorOptions, onImage: () => void) {
  const lookUp = createOgpLookup(context, { lane: context.backgroundLane });
  return startItemTasks(context, {
    name: 'ogp-lookup',
    kind: 'look_up',
    async work(item) {
      if (item.ogImageUrl && item.description) return;
      const { imageUrl } = await lookUp(item);
      if (imageUrl) onImage();
    },
  });
}
