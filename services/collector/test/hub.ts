import { createHmac, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import { text } from 'node:stream/consumers';
import tls from 'node:tls';
import { onTestFinished, vi } from 'vitest';

const pem = readFileSync(new URL('hub.pem', import.meta.url));
const { createSecureContext } = tls;

export const signatureOf = (secret, body, algorithm = 'sha256') =>
  `${algorithm}=${createHmac(algorithm, secret).update(body).digest('hex')}`;

/** A WebSub hub as the W3C Recommendation describes one, on loopback, until the test ends. */
export async function startHub({ host = '127.0.0.1', protocol = 'https' } = {}) {
  // Node 20 has no other way to trust a certificate once it has started.
  vi.spyOn(tls, 'createSecureContext').mockImplementation((options) => createSecureContext({ ...options, ca: pem }));
  const server = protocol === 'https' ? https.createServer({ key: pem, cert: pem }) : http.createServer();
  await once(server.listen(0, host), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const hub = {
    /** Any other path is a redirect, such as `/301?to=/hub`. */
    url: `${protocol}://${host}:${server.address().port}/hub`,
    leaseSeconds: 864_000,
    /** The status of its answer to a request. */
    status: 202,
    verifies: true,
    /** Every request, without the `hub.` of its fields' names. */
    requests: [] as Record<string, string>[],
    /** The verified subscriptions, by callback. */
    subscriptions: new Map<string, Record<string, string>>(),

    /** Calls a callback with GET. */
    call(callback, fields) {
      const query = new URLSearchParams(Object.entries(fields).map(([name, value]) => [`hub.${name}`, `${value}`]));
      return fetch(`${callback}?${query}`);
    },
    async verify(request) {
      const { callback, mode, topic } = request;
      const challenge = randomUUID();
      const response = await hub.call(callback, { mode, topic, challenge, lease_seconds: hub.leaseSeconds });
      if (!response.ok || (await response.text()) !== challenge) return;
      if (mode === 'subscribe') hub.subscriptions.set(callback, request);
      else hub.subscriptions.delete(callback);
    },
    /** Sends a body to a subscriber, and gives the status. A null signature is left out. */
    async push({ callback, secret }, body, signature: string | null = secret ? signatureOf(secret, body) : null) {
      const headers = {
        'content-type': 'application/xml',
        ...(signature !== null && { 'x-hub-signature': signature }),
      };
      return (await fetch(callback, { method: 'POST', headers, body })).status;
    },
  };
  server.on('request', async (request, response) => {
    const [, status, location] = /^\/(\d+)\?to=(.*)/.exec(request.url) ?? [];
    if (location) return response.writeHead(Number(status), { location }).end();
    const form = [...new URLSearchParams(await text(request))];
    const fields = Object.fromEntries(form.map(([name, value]) => [name.replace(/^hub\./, ''), value]));
    hub.requests.push(fields);
    response.writeHead(hub.status).end();
    // The subscriber may have stopped by now.
    if (hub.status === 202 && hub.verifies) await hub.verify(fields).catch(() => {});
  });
  return hub;
}
