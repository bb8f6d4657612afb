import { createHmac, randomUUID } from 'node:crypto';
import { text } from 'node:stream/consumers';
import { startPublisher } from '@freshet/testkit';

export const signatureOf = (secret, body, algorithm = 'sha256') =>
  `${algorithm}=${createHmac(algorithm, secret).update(body).digest('hex')}`;

/** A WebSub hub as the W3C Recommendation describes one, on loopback, until the test ends. */
export async function startHub(host?: string) {
  const site = await startPublisher(host);
  const hub = {
    site,
    url: '',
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
    async push({ callback, secret }, body, signature: string | null = signatureOf(secret, body)) {
      const headers = {
        'content-type': 'application/xml',
        ...(signature !== null && { 'x-hub-signature': signature }),
      };
      return (await fetch(callback, { method: 'POST', headers, body })).status;
    },
  };
  hub.url = site.serve('/hub', async (request, response) => {
    const form = [...new URLSearchParams(await text(request))];
    const fields = Object.fromEntries(form.map(([name, value]) => [name.replace(/^hub\./, ''), value]));
    hub.requests.push(fields);
    response.writeHead(hub.status).end();
    // The subscriber may have stopped by now.
    if (hub.status === 202 && hub.verifies) await hub.verify(fields).catch(() => {});
  });
  return hub;
}
