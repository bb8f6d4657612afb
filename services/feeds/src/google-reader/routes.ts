import { Code, ConnectError } from '@connectrpc/connect';
import { KB, MB } from '@freshet/base/bytes';
import { MAX_OPML_SIZE } from '@freshet/base/contract';
import { invalid, quote, refusal } from '@freshet/base/errors';
import type { Caller } from '@freshet/core/access';
import { getCaller } from '@freshet/core/accounts';
import { type Exchange, type Route, sendText } from '@freshet/server';
import type { App } from '../app.ts';
import { askCollector } from '../collector-client.ts';
import { itemContents, itemIds, streamContents, subscriptionList, tagList, unreadCount, userInfo } from './reading.ts';
import { sendJson, streamJson } from './send-json.ts';
import { disableTag, editSubscription, editTag, markAllAsRead, quickAdd, renameTag } from './writing.ts';

// The Google Reader API, by which phone and desktop apps sync. It only translates to and from operations.

/** Apps add the second to the address of what they take to be FreshRSS. */
const PREFIXES = ['', '/api/greader.php'];
const API = '/reader/api/0/';

const MAX_LOGIN_SIZE = 16 * KB;
/** Room for 50,000 item ids in their long form. */
const MAX_FORM_SIZE = 4 * MB;

async function parseMultipart(body: Buffer, type: string): Promise<[string, string][]> {
  const form = await new Response(new Uint8Array(body), { headers: { 'content-type': type } }).formData().catch(() => {
    throw invalid('the body', 'is not the multipart form that its Content-Type says');
  });
  return [...form].map(([name, value]) => [name, String(value)]);
}

/** Those of the query and of the body together. */
async function readParams(exchange: Exchange, maxSize: number): Promise<URLSearchParams> {
  const { method, headers } = exchange.request;
  if (method !== 'POST') return exchange.query();
  const body = await exchange.readBody(maxSize);
  const type = headers['content-type'] ?? '';
  const params = new URLSearchParams(/^multipart\//i.test(type) ? await parseMultipart(body, type) : body.toString());
  for (const [name, value] of exchange.query()) params.append(name, value);
  return params;
}

/** Only an API key, so that a phone never holds the admin token. A server without tokens asks for none. */
async function signIn(app: App, exchange: Exchange, token: string | null): Promise<Caller> {
  const caller = token ? await exchange.signIn(token) : undefined;
  if (caller && (caller.apiKeyId || !app.settings.adminToken)) return caller;
  throw refusal('UNAUTHENTICATED', "Sign in with an account's name, and one of its API keys as the password.");
}

/** The token is the key itself, so it lasts exactly as long. */
async function clientLogin(app: App, exchange: Exchange): Promise<void> {
  const params = await readParams(exchange, MAX_LOGIN_SIZE);
  const password = params.get('Passwd')?.trim() ?? '';
  const caller = await signIn(app, exchange, password);
  const { account } = await getCaller(app, caller);
  if (account !== params.get('Email')?.trim()) {
    const withoutKeys = `This server has no tokens, so its one user name is ${quote(account)}.`;
    throw refusal('UNAUTHENTICATED', caller.apiKeyId ? 'The key is not one of that account.' : withoutKeys);
  }
  const token = caller.apiKeyId ? password : 'local';
  sendText(exchange.response, 200, `SID=${token}\nLSID=${token}\nAuth=${token}\n`);
}

const tokenInHeader = ({ request }: Exchange) =>
  /^GoogleLogin +auth=(\S+)$/i.exec(request.headers.authorization ?? '')?.[1];

/** The header is trusted over `T`, which apps fill with anything. With it, no body is read before its sender is known. */
async function readCall(app: App, exchange: Exchange) {
  const inHeader = tokenInHeader(exchange);
  const known = inHeader ? await signIn(app, exchange, inHeader) : undefined;
  const params = await readParams(exchange, MAX_FORM_SIZE);
  const token = inHeader ?? params.get('T');
  return { caller: known ?? (await signIn(app, exchange, token)), params, token };
}

type Handler = (app: App, exchange: Exchange) => Promise<void>;

/** The stream that may follow `stream/contents/`, raw or percent-encoded. A plus stands for itself. */
function streamInPath({ path }: Exchange): string {
  try {
    return decodeURIComponent(/\/stream\/contents\/(.*)/.exec(path)?.[1] ?? '');
  } catch {
    throw invalid('the stream in the path', 'must be percent-encoded UTF-8');
  }
}

/** Gives nothing for a change, and a list of items as JSON in parts. */
type Translation = (
  app: App,
  caller: Caller,
  params: URLSearchParams,
) => Promise<AsyncIterable<string[]> | object> | Promise<void>;

const answers =
  (translate: Translation): Handler =>
  async (app, exchange) => {
    const { caller, params } = await readCall(app, exchange);
    const stream = streamInPath(exchange);
    if (stream) params.set('s', stream);
    const answer = await translate(app, caller, params);
    if (!answer) sendText(exchange.response, 200, 'OK');
    else if (Symbol.asyncIterator in answer) await streamJson(exchange, answer);
    else await sendJson(exchange, JSON.stringify(answer));
  };

const sendToken: Handler = async (app, exchange) =>
  sendText(exchange.response, 200, (await readCall(app, exchange)).token ?? '');

const exportOpml: Handler = async (app, exchange) => {
  const { opml } = await askCollector((await readCall(app, exchange)).caller, app.collector.exportOpml, {});
  sendText(exchange.response, 200, Buffer.from(opml).toString(), 'application/xml; charset=utf-8');
};

const importOpml: Handler = async (app, exchange) => {
  const caller = await signIn(app, exchange, tokenInHeader(exchange) ?? exchange.query().get('T'));
  await askCollector(caller, app.collector.importOpml, { opml: await exchange.readBody(MAX_OPML_SIZE) });
  sendText(exchange.response, 200, 'OK');
};

/** Some apps POST these too. */
const READS: Record<string, Handler> = {
  '/accounts/ClientLogin': clientLogin,
  [`${API}token`]: sendToken,
  [`${API}user-info`]: answers(userInfo),
  [`${API}tag/list`]: answers(tagList),
  [`${API}subscription/list`]: answers(subscriptionList),
  [`${API}subscription/export`]: exportOpml,
  [`${API}unread-count`]: answers(unreadCount),
  [`${API}stream/items/ids`]: answers(itemIds),
  [`${API}stream/items/contents`]: answers(itemContents),
  [`${API}stream/contents`]: answers(streamContents),
  [`${API}stream/contents/*`]: answers(streamContents),
};

const WRITES: Record<string, Handler> = {
  [`${API}edit-tag`]: answers(editTag),
  [`${API}mark-all-as-read`]: answers(markAllAsRead),
  [`${API}rename-tag`]: answers(renameTag),
  [`${API}disable-tag`]: answers(disableTag),
  [`${API}subscription/edit`]: answers(editSubscription),
  [`${API}subscription/quickadd`]: answers(quickAdd),
  [`${API}subscription/import`]: importOpml,
};

export function googleReaderRoutes(app: App): Route[] {
  const routesOf = (method: Route['method'], handlers: Record<string, Handler>) =>
    Object.entries(handlers).flatMap(([path, handler]) => {
      const handle = (exchange: Exchange) =>
        handler(app, exchange).catch((error) => {
          // It has an app sign in again, or ask for a new password.
          if (error instanceof ConnectError && error.code === Code.Unauthenticated && !exchange.response.headersSent)
            exchange.response.setHeader('x-reader-google-bad-token', 'true');
          throw error;
        });
      return PREFIXES.map((prefix) => ({ method, path: prefix + path, handle }));
    });
  return [...routesOf('GET', READS), ...routesOf('POST', { ...READS, ...WRITES })];
}
