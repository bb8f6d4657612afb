import { Code, ConnectError } from '@freshet/client';
import { useEffect, useState } from 'preact/hooks';
import type { Article } from '../state/article-cache.ts';
import { PATIENTLY, useSession } from '../state/session.ts';
import { SECOND } from '../words/format.ts';

const AUTOMATIC_RETRIES = 4;
const PASSING_FAILURES = [Code.Unavailable, Code.Unknown, Code.DeadlineExceeded];

/** An item's article: the copy from an earlier reading at once, and then the server's. `revision` fetches it anew. */
export function useArticle(itemId: string, revision: number | undefined) {
  const { freshet, articles } = useSession();
  const [article, setArticle] = useState<Article | undefined>(undefined);
  const [error, setError] = useState<unknown>(undefined);
  const [retries, setRetries] = useState(0);
  const retry = () => setRetries((count) => count + 1);

  useEffect(() => void articles.get(itemId).then((kept) => setArticle((fetched) => fetched ?? kept)), [itemId]);
  useEffect(() => {
    const call = new AbortController();
    let timer: ReturnType<typeof setTimeout> | undefined;
    setError(undefined);
    freshet.feeds.fetchArticleContent({ itemId }, { ...PATIENTLY, signal: call.signal }).then(
      (fetched) => {
        setArticle(fetched);
        void articles.put(itemId, fetched);
      },
      (cause) => {
        if (call.signal.aborted) return;
        setError(cause);
        const mayPass = PASSING_FAILURES.includes(ConnectError.from(cause).code);
        if (mayPass && retries < AUTOMATIC_RETRIES) timer = setTimeout(retry, 2 ** (retries + 1) * SECOND);
      },
    );
    return () => {
      call.abort();
      clearTimeout(timer);
    };
  }, [itemId, revision, retries]);
  return { article, error: article ? undefined : error, retry };
}
