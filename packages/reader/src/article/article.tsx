import { ArticleSource, type FeedItem, timeOf } from '@freshet/client';
import { useEffect, useRef } from 'preact/hooks';
import { Annotations } from '../items/annotations.tsx';
import { markWithUndo } from '../items/item-tools.tsx';
import { episodeOf } from '../player/episode.ts';
import { PlayButton } from '../player/player.tsx';
import { useStore } from '../state/hooks.ts';
import { Link } from '../state/route.tsx';
import { useCanChange, useSession } from '../state/session.ts';
import { Button, OutsideLink } from '../ui/buttons.tsx';
import { Problem } from '../ui/form.tsx';
import { Icon } from '../ui/icon.tsx';
import { directionIn } from '../words/direction.ts';
import { describe } from '../words/explain.ts';
import { ago, dateAndTime, headlineOf, siteOf } from '../words/format.ts';
import { Prose } from './prose.tsx';
import { useArticle } from './use-article.ts';

export function Article({ itemId, item }: { itemId: string; item: FeedItem | undefined }) {
  const { article, error, retry } = useArticle(itemId, item?.revision);
  const scroller = useRef<HTMLElement>(null);
  // So that the arrow keys and the space bar scroll the text.
  useEffect(() => scroller.current?.focus(), []);

  const title = item?.title || article?.title;
  const url = item?.url || article?.url;
  const byline = [article?.author || item?.author, item && dateAndTime(timeOf(item))].filter(Boolean).join(' · ');
  const isEpisode = item && episodeOf(item);
  // An episode's notes, and a post with no page, are meant to be read from the feed.
  const isFallback = article?.source === ArticleSource.FEED && article.pageError && item?.url && !isEpisode;
  const lead = article && !article.contentHtml.includes('<img') && item?.thumbnail;
  return (
    <article
      ref={scroller}
      class="article"
      lang={item?.language || undefined}
      tabIndex={-1}
      aria-busy={!article && !error}
    >
      <h1 dir={directionIn(item, title)}>{title}</h1>
      <p class="byline">
        <bdi>{byline}</bdi>
        {url && <OutsideLink url={url} label={siteOf(url)} />}
        {item?.commentsUrl && <OutsideLink url={item.commentsUrl} label="Comments" />}
      </p>
      {item && (
        <div class="chips">
          <PlayButton item={item} />
          <Attachments item={item} />
        </div>
      )}
      {item && <Annotations item={item} />}
      <Problem error={error} onRetry={retry} />
      {isFallback && (
        <p class="note">This is the feed’s own text. {article.pageErrorDetail && describe(article.pageErrorDetail)}</p>
      )}
      {lead && <img class="lead" src={item.ogImageProxyUrl} width={lead.width} height={lead.height} alt="" />}
      {article ? (
        <Prose html={article.contentHtml} language={item?.language} />
      ) : (
        <div class="prose" dir={directionIn(item, item?.description)}>
          <p>{item?.description}</p>
          {!error && <div class="skeleton" />}
        </div>
      )}
      {item && item.storySize > 1 && <OtherSources item={item} />}
    </article>
  );
}

function Attachments({ item }: { item: FeedItem }) {
  const files = item.enclosures.filter(
    ({ url, mediaType }) => url !== item.ogImageUrl && !mediaType.startsWith('image/'),
  );
  const audioUrl = episodeOf(item)?.url;
  return files.map(({ url }) => (
    <OutsideLink key={url} url={url} label={url === audioUrl ? 'Audio file' : 'Attachment'} />
  ));
}

/** The headlines of the other reports in an item's story. They stay unread until the reader says otherwise. */
function OtherSources({ item }: { item: FeedItem }) {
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
          <li key={other.id} data-read={other.read} dir={directionIn(other, headlineOf(other))}>
            <Link to={{ story: item.storyId, item: other.id }}>
              {headlineOf(other)}
              <small>
                <bdi>{other.feedTitle}</bdi>
                <bdi>{ago(timeOf(other), Date.now())}</bdi>
                {other.saved && (
                  <span class="saved" role="img" aria-label="Saved">
                    <Icon name="bookmark" />
                  </span>
                )}
              </small>
            </Link>
          </li>
        ))}
      </ul>
      {canChange && unreadIds.length > 0 && (
        <Button onClick={() => markWithUndo(session, unreadIds, true)}>Mark these as read</Button>
      )}
    </section>
  );
}
