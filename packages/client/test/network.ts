import { once } from 'node:events';

/** A real `fetch` whose connections a test can break. */
export function unreliableNetwork() {
  const streams = new Set<TransformStreamDefaultController<Uint8Array>>();
  const network = {
    isDown: false,
    /** While true, streams stay open and deliver nothing. */
    isSilent: false,
    /** While true, calls get no answer. */
    hangs: false,
    /** The HTTP status with which a proxy answers every call, if any. */
    refusal: 0,
    calls: [] as { method: string; signal: AbortSignal }[],
    count: (method: string) => network.calls.filter((call) => call.method === method).length,
    /** Ends every open stream: with a reset, or cleanly in the middle of a message. */
    cut(how: 'reset' | 'mid-message' = 'reset') {
      for (const stream of streams) {
        if (how === 'reset') stream.error(new TypeError('terminated'));
        else {
          stream.enqueue(Uint8Array.of(0, 0, 0, 0, 9, 1));
          stream.terminate();
        }
      }
      streams.clear();
    },
    async fetch(url, init) {
      const method = url.split('/').at(-1);
      network.calls.push({ method, signal: init.signal });
      if (network.isDown) throw new TypeError('fetch failed');
      if (network.refusal) return new Response(null, { status: network.refusal });
      if (network.hangs) await once(init.signal, 'abort');
      const response = await fetch(url, init);
      if (method !== 'WatchFeeds') return response;
      // A stream that was still opening when the network went down has escaped `cut`.
      if (network.isDown) {
        await response.body?.cancel();
        throw new TypeError('fetch failed');
      }
      const wire = new TransformStream({
        start: (stream) => void streams.add(stream),
        transform: (chunk, stream) => void (network.isSilent || stream.enqueue(chunk)),
      });
      return new Response(response.body?.pipeThrough(wire), response);
    },
  };
  return network;
}
