import { Command } from '@commander-js/extra-typings';
import { dialableUrl, readSettings } from '@freshet/base/settings';
import { createFreshet, type Freshet } from '@freshet/client';
import { EXIT_USAGE, Failure, withoutCredentials } from './failure.ts';

/** Where the feeds service of these settings answers, and the token to show it. */
function readClientSettings(env: NodeJS.ProcessEnv): { baseUrl: string; token: string | undefined } {
  const token =
    env.FRESHET_TOKEN?.trim() || env.FRESHET_ADMIN_TOKEN?.trim() || env.FRESHET_READ_TOKEN?.trim() || undefined;
  // The other settings, and the rule that a server open to the network needs an admin token, bind only servers.
  const { host, port } = readSettings({
    FRESHET_HOST: env.FRESHET_HOST,
    FRESHET_PORT: env.FRESHET_PORT,
    FRESHET_ADMIN_TOKEN: 'unused',
  });
  return { baseUrl: env.FRESHET_URL?.trim() || dialableUrl(host, port), token };
}

/** A command that calls a running server. */
export function remoteCommand(name: string) {
  return new Command(name)
    .option('--server <url>', 'the server (default: FRESHET_URL, or else FRESHET_HOST and FRESHET_PORT)')
    .option('--account <name>', 'act as this account, with the admin token')
    .option('--json', 'print proto JSON, one message on each line');
}

export function connect({ server, account }: { server?: string; account?: string }): Freshet {
  const { baseUrl, token } = readClientSettings(process.env);
  try {
    return createFreshet({ baseUrl: server ?? baseUrl, token, account });
  } catch (error) {
    if (!(error instanceof TypeError)) throw error;
    const source = server === undefined ? 'FRESHET_URL' : '--server';
    throw new Failure(error.message.replace('baseUrl', source).replace(/^account/, '--account'), EXIT_USAGE);
  }
}

/** People know a feed link by its URL, and the API by its id; commands take either. */
export async function feedLinkIds(freshet: Freshet, links: string[] = []): Promise<string[]> {
  const isUrl = (link: string) => /^https?:\/\//i.test(link);
  const idsByUrl = new Map<string, string>();
  if (links.some(isUrl)) for await (const { url, id } of freshet.feedLinks()) idsByUrl.set(url, id);
  return links.map((link) => {
    if (!isUrl(link)) return link;
    const url = withoutCredentials(link);
    const id = idsByUrl.get(url) ?? idsByUrl.get(URL.parse(url)?.href ?? url);
    if (!id) throw new Failure(`No feed link has the URL ${url}; "freshet links" lists them.`);
    return id;
  });
}
