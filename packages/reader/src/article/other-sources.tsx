import type { FeedItem } from '@freshet/client';
import { markWithUndo } from '../items/marking.ts';
import { useCanChange, useSession } from '../state/context.ts';
import { Link } from '../state/link.tsx';
import { useStore } from '../state/use-store.ts';
import { Button } from '../ui/buttons.tsx';
import { headlineOf } from '../words/format.ts';

/** The headlines of the other reports in an item's story. They stay unread until the reader says otherwise. */
export function OtherSources({ item }: { item: FeedItem }) {
  const session = useSession();
  const canChange = useCanChange();
  const { items } = useStore(session.views.view({ storyId: item.storyId }));
  const others = items.filter(({ id }) => id !== item.id);
  const unreadIds = others.filter((other) => !other.read).map((other) => other.id);
  if (others.length === 0) return null;

  return (
    <section class="other-sources" aria-label="Other sources">
      <h2>Other sources</h2>
      <ul>
        {others.map((other) => (
          <li key={other.id} data-read={other.read}>
            <Link to={{ story: item.storyId, item: other.id }}>
              <bdi>{headlineOf(other)}</bdi>
            </Link>{' '}
            <bdi class="quiet">{other.feedTitle}</bdi>
          </li>
        ))}
      </ul>
      {canChange && unreadIds.length > 0 && (
        <Button onClick={() => markWithUndo(session, unreadIds, true)}>Mark these as read</Button>
      )}
    </section>
  );
}
