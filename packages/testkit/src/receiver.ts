import type { IncomingHttpHeaders, OutgoingHttpHeaders } from 'node:http';
import { text } from 'node:stream/consumers';
import { fromJson } from '@bufbuild/protobuf';
import { type WatchFeedsResponse, WatchFeedsResponseSchema } from '@freshet/proto';
import { startPublisher } from './freshet.ts';

export interface Delivery {
  id: string;
  headers: IncomingHttpHeaders;
  body: string;
  data: WatchFeedsResponse;
}

type Answer = { status: number; headers?: OutgoingHttpHeaders } | undefined;

/** A webhook's receiver, until the test ends. It records every request, and answers 204 unless `answer` says otherwise. */
export async function startReceiver(host?: string) {
  const site = await startPublisher(host);
  const receiver = {
    deliveries: [] as Delivery[],
    answer: (_delivery: Delivery): Answer | Promise<Answer> => undefined,
    /** The titles of the new items, in the order that they came. */
    titles: (): string[] => receiver.deliveries.flatMap(({ data }) => data.items.map((item) => item.title)),
    url: site.serve('/secret-path', async (request, response) => {
      const { headers } = request;
      const body = await text(request).catch(() => '');
      if (!body) return;
      const data = fromJson(WatchFeedsResponseSchema, JSON.parse(body).data);
      const delivery = { id: String(headers['webhook-id']), headers, body, data };
      receiver.deliveries.push(delivery);
      const answer = await receiver.answer(delivery);
      response.writeHead(answer?.status ?? 204, answer?.headers).end();
    }),
  };
  return receiver;
}
