import http from 'node:http';
import https from 'node:https';
import { isIPv6, type Socket } from 'node:net';
import { unescape as percentDecode } from 'node:querystring';
import { SECOND } from '@freshet/base/clock';
import { FetchError } from './fetch-error.ts';

/** Frees the socket of a tunnel that never opens. The request that wanted it has a time limit of its own. */
const CONNECT_TIMEOUT = 30 * SECOND;

/** What goes wrong here may be our own network's fault, and must never count as the publisher's answer. */
const proxyFailure = (what: string) => new FetchError('PUBLISHER_UNREACHABLE', `the outbound proxy ${what}`);

/**
 * Tunnels through an HTTP proxy, for plain http too: a proxy that is given a name resolves it again, past the
 * address policy. Proxy agents do that, and also pass the proxy's refusal off as the publisher's response.
 */
export function createProxy(proxyUrl: string) {
  const { origin, protocol, username, password } = new URL(proxyUrl);
  const { Agent, request } = protocol === 'https:' ? https : http;
  const agent = new Agent();
  const credentials = Buffer.from(`${percentDecode(username)}:${percentDecode(password)}`).toString('base64');
  const authorization = username || password ? { 'proxy-authorization': `Basic ${credentials}` } : {};
  const { hostname } = new URL(origin);
  // Node would take the name to verify from the Host header, which here is the target's.
  const servername = /^[\d.]+$|^\[/.test(hostname) ? '' : hostname;

  function tunnelTo(address: string, port: number): Promise<Socket> {
    const target = `${isIPv6(address) ? `[${address}]` : address}:${port}`;
    const headers = { host: target, ...authorization };
    return new Promise((resolve, reject) => {
      const options = { method: 'CONNECT', path: target, headers, agent, servername, timeout: CONNECT_TIMEOUT };
      const connecting = request(origin, options);
      connecting.on('timeout', () => connecting.destroy());
      connecting.on('error', ({ code }: NodeJS.ErrnoException) => reject(proxyFailure(`gave no answer (${code})`)));
      connecting.on('connect', ({ statusCode }, socket) => {
        if (statusCode === 200) return resolve(socket.setTimeout(0));
        socket.destroy();
        reject(proxyFailure(`answered HTTP ${statusCode} when asked for a tunnel to ${target}`));
      });
      connecting.end();
    });
  }

  /** A tunnel to the first of `addresses` that the proxy can reach. */
  async function tunnel(addresses: string[], port: number): Promise<Socket> {
    let firstFailure: unknown;
    for (const address of addresses) {
      try {
        return await tunnelTo(address, port);
      } catch (error) {
        firstFailure ??= error;
      }
    }
    throw firstFailure;
  }

  return { tunnel, close: () => agent.destroy() };
}
