import { resolve } from 'node:path';
import type { Settings } from '@freshet/base/settings';
import { devDependencies } from '../../../../package.json';

interface Addresses {
  feedsUrl: string | undefined;
  collectorUrl: string | undefined;
}

/** What a person needs once the services are up: where they are, and a call to try. It holds no secret. */
export function welcome(settings: Settings, { feedsUrl, collectorUrl }: Addresses, isDemo: boolean): string[] {
  const facts = {
    'Reader and API': feedsUrl && `${settings.publicUrl ?? feedsUrl}/`,
    Collector: collectorUrl,
    Database: isDemo ? 'throwaway, with sample feeds; a new item arrives every minute' : describeDatabase(settings),
  };
  const call = feedsUrl
    ? `${feedsUrl}/freshet.v1.FeedsService/FetchFeeds`
    : `${collectorUrl}/freshet.v1.CollectorService/ListFeedLinks`;
  return [
    '',
    'Freshet is ready.',
    '',
    ...Object.entries(facts).flatMap(([name, value]) => (value ? [`  ${name.padEnd(16)}${value}`] : [])),
    '',
    'Try a call from another terminal:',
    '',
    `  ${bufCurl(call, settings.adminToken !== undefined)}`,
    '',
  ];
}

function describeDatabase({ databaseUrl, dataDir }: Settings): string {
  return databaseUrl ? 'PostgreSQL, at DATABASE_URL' : `embedded, in ${resolve(dataDir)}`;
}

/** npx uses a checkout's own buf, and fetches that version anywhere else. */
function bufCurl(url: string, needsToken: boolean): string {
  const token = needsToken ? ` -H "Authorization: Bearer $FRESHET_ADMIN_TOKEN" --reflect-header '*'` : '';
  const buf = `npx --yes @bufbuild/buf@${devDependencies['@bufbuild/buf']}`;
  return `${buf} curl --http2-prior-knowledge${token} -d '{"pageSize": 2}' ${url}`;
}
