// Sends a flood from a thread of its own, so that reading the answers does not delay the call that is being timed.
import { request } from 'node:http';
import { answerParent } from './scope.ts';

export interface FloodCall {
  url: string;
  headers?: Record<string, string>;
  /** Makes it a POST. */
  body?: string | Uint8Array;
  /** The body's last byte is never sent. */
  stalls?: boolean;
  /** The client hangs up after this many milliseconds. */
  patience: number;
}

/** How many calls ended with each HTTP status, or were left. */
export type Outcomes = Record<string, number>;

function send({ url, headers, body, stalls, patience }: FloodCall): Promise<string> {
  return new Promise((resolve) => {
    const method = body === undefined ? 'GET' : 'POST';
    const call = request(url, { method, headers, agent: false, signal: AbortSignal.timeout(patience) }, (response) => {
      response.resume().on('close', () => resolve(response.complete ? String(response.statusCode) : 'left'));
    });
    call.on('error', (error) => resolve(error.name === 'AbortError' ? 'left' : 'reset'));
    if (stalls) call.write(body);
    else call.end(body);
  });
}

answerParent('ready', async (calls: FloodCall[]) => {
  const outcomes: Outcomes = {};
  for (const outcome of await Promise.all(calls.map(send))) outcomes[outcome] = (outcomes[outcome] ?? 0) + 1;
  return outcomes;
});
