import { backOff } from '@freshet/base/back-off';
import { SECOND } from '@freshet/base/clock';
import { ConnectError, canHeal } from '@freshet/client';
import { useEffect, useState } from 'preact/hooks';
import type { Article } from '../state/article-cache.ts';
import { PATIENTLY, useSession } from '../state/session.ts';

const RETRY_WAITS = { first: SECOND, longest: 10 * SECOND, jitter: 0.5 };

/** An item's article: the copy from an earlier reading at once, and then the server's. `revision` fetches it anew. */
export function useArticle(itemId: string, revision: number | undefined) {
  const { freshet, articles } = useSession();
  const [article, setArticle] = useState<Article | undefined>(undefined);
  const [error, setError] = useState<unknown>(undefined);
  const [retries, setRetries] = useState(0);
  const tryAgain = () => setRetries((count) => count + 1);
  function retry() {
    setError(undefined);
    tryAgain();
  }

  useEffect(() => void articles.get(itemId).then((kept) => setArticle((fetched) => fetched ?? kept)), [itemId]);
  useEffect(() => {
    const call = new AbortController();
    let timer: ReturnType<typeof setTimeout> | undefined;
    freshet.feeds.fetchArticleContent({ itemId }, { ...PATIENTLY, signal: call.signal }).then(
      (fetched) => {
        setArticle(fetched);
        void articles.put(itemId, fetched);
      },
      (cause) => {
        if (call.signal.aborted) return;
        setError(cause);
        if (canHeal(ConnectError.from(cause))) timer = setTimeout(tryAgain, backOff(retries + 1, RETRY_WAITS));
      },
    );
    return () => {
      call.abort();
      clearTimeout(timer);
    };
  }, [itemId, revision, retries]);
  return { article, error: article ? undefined : error, retry };
}
