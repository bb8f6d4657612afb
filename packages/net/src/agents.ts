import type { LookupAddress } from 'node:dns';
import { EventEmitter } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import { isIP, type LookupFunction } from 'node:net';
import { unescape as percentDecode } from 'node:querystring';
import type { Duplex } from 'node:stream';
import { SECOND } from '@freshet/base/clock';
import { HttpsProxyAgent } from 'https-proxy-agent';
import { addressPolicy } from './address-policy.ts';
import { FetchError } from './fetch-error.ts';
import type { Lookup } from './lookup.ts';
import { mergeRepeatedLength } from './malformed.ts';

export interface NetworkSettings {
  allowNetworks: string[];
  outboundProxy?: string | undefined;
}

/** Idle sockets close sooner than most servers' five seconds, so that a request seldom races the server's close. */
const KEEP_ALIVE = { keepAlive: true, timeout: 4 * SECOND, maxFreeSockets: 128 };

/** For each address but the last. Node's 250 ms is too little for a distant host; this also outlasts a lost SYN. */
const ADDRESS_TIMEOUT = 1500;

/** Frees the socket of a tunnel that never opens. The request that wanted it has a time limit of its own. */
const TUNNEL_TIMEOUT = 30 * SECOND;

/** What goes wrong here may be our own network's fault, and must never count as the publisher's answer. */
const proxyFailure = (what: string) => new FetchError('PUBLISHER_UNREACHABLE', `the outbound proxy ${what}`);

/** The header's value for a URL's user name and password, or null if it has neither. */
export function basicAuthorizationOf({ username, password }: URL): string | null {
  const credentials = Buffer.from(`${percentDecode(username)}:${percentDecode(password)}`).toString('base64');
  return username || password ? `Basic ${credentials}` : null;
}

/** Tunnels to addresses, for plain http too: a proxy that is given a name resolves it again, past the policy. */
function createProxy(proxyUrl: string) {
  const url = new URL(proxyUrl);
  const authorization = basicAuthorizationOf(url);
  const headers = authorization ? { 'Proxy-Authorization': authorization } : {};
  const opening = new Set<AbortController>();

  async function tunnelTo(host: string, port: number): Promise<Duplex> {
    const attempt = new AbortController();
    const timer = setTimeout(() => attempt.abort(), TUNNEL_TIMEOUT);
    opening.add(attempt);
    // Given the real request, the agent would pass the proxy's refusal off as the publisher's response.
    let status: number | undefined;
    const standIn = new EventEmitter().once('proxyConnect', ({ statusCode }) => (status = statusCode));
    const socket = await new HttpsProxyAgent(url.origin, { headers, signal: attempt.signal })
      .connect(standIn as http.ClientRequest, { host, port, secureEndpoint: false })
      .catch(({ code = 'ECONNRESET' }) => Promise.reject(proxyFailure(`gave no answer (${code})`)))
      .finally(() => opening.delete(attempt) && clearTimeout(timer));
    if (status !== 200)
      throw proxyFailure(`answered HTTP ${status} when asked for a tunnel to ${host} on port ${port}`);
    return socket.resume();
  }

  return {
    /** A tunnel to the first of `addresses` that the proxy can reach. */
    async tunnel(addresses: string[], port: number): Promise<Duplex> {
      let firstFailure: unknown;
      for (const address of addresses) {
        try {
          return await tunnelTo(address, port);
        } catch (error) {
          firstFailure ??= error;
        }
      }
      throw firstFailure;
    },
    close(): void {
      for (const attempt of opening) attempt.abort();
    },
  };
}

const notPublic = (address: string) =>
  new FetchError('ADDRESS_BLOCKED', `the address ${address} is not public; FRESHET_ALLOW_NETWORKS can allow it`);

/** Agents that dial only what the address policy allows. A socket from a shared pool would skip that check. */
export function createAgents({ allowNetworks, outboundProxy }: NetworkSettings, lookup: Lookup) {
  const isAllowed = addressPolicy(allowNetworks);
  const proxy = outboundProxy ? createProxy(outboundProxy) : undefined;

  async function allowedAddresses(host: string): Promise<LookupAddress[]> {
    const found = isIP(host) ? [{ address: host, family: isIP(host) }] : await lookup(host);
    const allowed = found.filter(({ address }) => isAllowed(address));
    if (allowed.length === 0) throw notPublic(found[0]?.address ?? host);
    return allowed;
  }

  function guard<Agent extends http.Agent>(agent: Agent, wrap = (socket: Duplex) => socket): Agent {
    const connect = agent.createConnection.bind(agent) as (options: object) => Duplex;

    // The socket is handed the addresses, so what was checked is what is dialled.
    async function open(options: http.ClientRequestArgs): Promise<Duplex> {
      const addresses = await allowedAddresses(options.host ?? '');
      if (!proxy) {
        const checked: LookupFunction = (_host, _options, done) => process.nextTick(done, null, addresses);
        return connect({
          ...options,
          lookup: checked,
          autoSelectFamily: true,
          autoSelectFamilyAttemptTimeout: ADDRESS_TIMEOUT,
        });
      }
      // Our own routes say nothing of the proxy's, and IPv4 is the safer guess.
      const ordered = addresses.toSorted((a, b) => a.family - b.family).map(({ address }) => address);
      const socket = await proxy.tunnel(ordered, Number(options.port));
      return agent instanceof https.Agent ? connect({ ...options, socket }) : socket;
    }

    agent.createConnection = (options, done) => {
      const settle = done as (error: unknown, socket?: Duplex) => void;
      open(options).then((socket) => settle(null, wrap(socket)), settle);
      return undefined;
    };
    return agent;
  }

  const pooled = { http: guard(new http.Agent(KEEP_ALIVE)), https: guard(new https.Agent(KEEP_ALIVE)) };
  const secondTry = {
    http: guard(new http.Agent(), mergeRepeatedLength),
    https: guard(new https.Agent(), mergeRepeatedLength),
  };
  return {
    pooled,
    /** A new connection for each request. */
    secondTry,
    close(): void {
      for (const agent of [...Object.values(pooled), ...Object.values(secondTry)]) agent.destroy();
      proxy?.close();
    },
  };
}
