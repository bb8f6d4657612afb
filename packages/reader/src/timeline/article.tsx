import { ArticleSource, ConnectError, type FeedItem, type FetchArticleContentResponse, timeOf } from '@freshet/client';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { amendRoute } from '../state/route.ts';
import { useSession } from '../state/session.ts';
import { useKeys } from '../state/use-keys.ts';
import { Dialog } from '../ui/dialog.tsx';
import { Icon, IconButton } from '../ui/icon.tsx';
import { dateAndTime, sentence, siteOf } from '../words.ts';

/** The article of one item, in a sheet that steps through the list under it. */
export function ArticleSheet({ itemId, items }: { itemId: string; items: FeedItem[] }) {
  const index = items.findIndex(({ id }) => id === itemId);
  const item = useItem(itemId, items[index]);
  const opener = (other: FeedItem | undefined) =>
    other && index >= 0 ? () => amendRoute({ item: other.id }, { replace: true }) : undefined;
  const [previous, next] = [opener(items[index - 1]), opener(items[index + 1])];
  useKeys({ j: () => next?.(), k: () => previous?.() });
  const tools = (
    <>
      <IconButton name="up" label="Previous item" onClick={previous} />
      <IconButton name="down" label="Next item" onClick={next} />
    </>
  );
  return (
    <Dialog
      title={item?.feedTitle || 'Article'}
      kind="sheet"
      tools={tools}
      onClose={() => amendRoute({ item: '' }, { replace: true })}
    >
      <Article key={itemId} itemId={itemId} item={item} />
    </Dialog>
  );
}

/** A link may name an item that is not in the list, and an open item may age out of it. */
function useItem(itemId: string, listed: FeedItem | undefined): FeedItem | undefined {
  const { feeds } = useSession().freshet;
  const [fetched, setFetched] = useState<FeedItem | undefined>(undefined);
  useEffect(() => {
    if (listed) return setFetched(listed);
    const call = new AbortController();
    feeds.fetchFeeds({ itemIds: [itemId], maxAge: { seconds: 0n } }, { signal: call.signal }).then(
      ({ items }) => setFetched(items[0]),
      // The article's own call fails in the same way, and reports it.
      () => undefined,
    );
    return () => call.abort();
  }, [feeds, itemId, listed]);
  return listed ?? (fetched?.id === itemId ? fetched : undefined);
}

function Article({ itemId, item }: { itemId: string; item: FeedItem | undefined }) {
  const { feeds } = useSession().freshet;
  const scroller = useRef<HTMLElement>(null);
  const [{ article, error }, setOutcome] = useState<{ article?: FetchArticleContentResponse; error?: ConnectError }>(
    {},
  );
  useEffect(() => {
    // So that the arrow keys and the space bar scroll the text.
    scroller.current?.focus();
    const call = new AbortController();
    feeds.fetchArticleContent({ itemId }, { signal: call.signal }).then(
      (article) => setOutcome({ article }),
      (cause) => call.signal.aborted || setOutcome({ error: ConnectError.from(cause) }),
    );
    return () => call.abort();
  }, [feeds, itemId]);

  const url = item?.url || article?.url;
  const byline = [article?.author || item?.author, item && dateAndTime(timeOf(item))].filter(Boolean).join(' · ');
  const hasOwnPictures = article?.contentHtml.includes('<img');
  return (
    <article ref={scroller} class="article" tabIndex={-1} aria-busy={!article && !error}>
      <h1 dir="auto">{item?.title || article?.title}</h1>
      <p class="byline">
        <bdi>{byline}</bdi>
        {url && <OutsideLink url={url} label={siteOf(url)} />}
      </p>
      {item?.enclosures.map(({ url, mediaType }) =>
        url === item.ogImageUrl || mediaType.startsWith('image/') ? null : (
          <p key={url} class="note">
            <OutsideLink url={url} label={`Open the attachment${mediaType && ` (${mediaType})`}`} />
          </p>
        ),
      )}
      {error && (
        <p class="note problem" role="alert">
          The article could not be loaded. {sentence(error.rawMessage)}
        </p>
      )}
      {article?.source === ArticleSource.FEED && (
        <p class="note">This is the feed's own text. {article.pageError && sentence(article.pageError)}</p>
      )}
      {article && !hasOwnPictures && item?.thumbnail && (
        <img
          class="lead"
          src={item.ogImageProxyUrl}
          width={item.thumbnail.width}
          height={item.thumbnail.height}
          alt=""
        />
      )}
      {article ? (
        <Prose html={article.contentHtml} />
      ) : (
        <div class="prose" dir="auto">
          <p>{item?.description}</p>
          {!error && <div class="skeleton" />}
        </div>
      )}
    </article>
  );
}

function OutsideLink({ url, label }: { url: string; label: string }) {
  return (
    <a class="outside" href={url} target="_blank" rel="noreferrer">
      {label}
      <Icon name="out" />
    </a>
  );
}

function Prose({ html }: { html: string }) {
  const prose = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    for (const link of prose.current?.querySelectorAll('a') ?? []) link.target = '_blank';
  }, [html]);
  // The server sanitises this HTML, and the page's policy would run no script from it in any case.
  return <div ref={prose} class="prose" dir="auto" dangerouslySetInnerHTML={{ __html: html }} />;
}
