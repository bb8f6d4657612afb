import { ConnectError, type ItemSnapshot } from '@freshet/client';
import { useEffect } from 'preact/hooks';
import { amendRoute, type Route } from '../state/route.ts';
import { useSession } from '../state/session.ts';
import { useAction } from '../state/use-action.ts';
import { useKeys } from '../state/use-keys.ts';
import { IconButton } from '../ui/icon.tsx';
import { Problem } from '../ui/problem.tsx';
import { Legend } from './stages.tsx';
import { requestOf } from './use-listing.ts';

const STATUS_LABELS: Record<ItemSnapshot['status'], string> = {
  loading: 'Connecting',
  live: 'Live',
  offline: 'Offline, showing saved items',
  refused: 'Not connected',
};

interface Props {
  title: string;
  route: Route;
  status: ItemSnapshot['status'];
  isUncovered: boolean;
  onChanged(): void;
}

/** What is on show, whether it is live, and the way to poll its feeds now. */
export function Heading({ title, route, status, isUncovered, onChanged }: Props) {
  const { feeds } = useSession().freshet;
  const action = useAction();
  const check = () =>
    action.run(async () => {
      const { refreshError } = await feeds
        .fetchFeeds({ ...requestOf(route), refresh: true, pageSize: 1 })
        .finally(onChanged);
      if (refreshError) throw new ConnectError(refreshError);
    });
  useKeys({ r: check }, isUncovered);
  useEffect(() => {
    document.title = `${title} · Freshet`;
  }, [title]);

  return (
    <>
      <header class="heading">
        <div>
          <h1 dir="auto">{title}</h1>
          <p class="quiet">
            <span class="status" role="status" data-status={status}>
              {STATUS_LABELS[status]}
            </span>
            {route.query && ` · matching “${route.query}”`}
            {route.older && (
              <>
                {' · '}
                <button type="button" class="link" onClick={() => amendRoute({ older: '' })}>
                  Hide older items
                </button>
              </>
            )}
          </p>
        </div>
        <Legend />
        <span class="check" aria-busy={action.isBusy}>
          <IconButton name="refresh" label="Check for new items" onClick={check} />
        </span>
      </header>
      <Problem error={action.error} />
    </>
  );
}
