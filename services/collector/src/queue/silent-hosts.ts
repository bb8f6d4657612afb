import { MINUTE, SECOND } from '@freshet/base/clock';

const SILENCES_TO_BACK_OFF = 3;
const FIRST_REST = 30 * SECOND;
const LONGEST_REST = 10 * MINUTE;
const MAX_HOSTS = 10_000;

/**
 * Backs off from hosts that hang. After three requests in a row go unanswered, a host rests, twice as long each
 * time, and between rests it gets one request at a time until it answers.
 */
export class SilentHosts {
  readonly #hosts = new Map<string, { silences: number; restsUntil: number }>();

  recordSilence(host: string, now: number): void {
    const { silences: before, restsUntil } = this.#hosts.get(host) ?? { silences: 0, restsUntil: 0 };
    // Requests that were under way when the rest began tell nothing new.
    if (now < restsUntil) return;
    const silences = before + 1;
    const rests = silences - SILENCES_TO_BACK_OFF;
    const rest = rests < 0 ? 0 : Math.min(FIRST_REST * 2 ** rests, LONGEST_REST);
    this.#hosts.delete(host);
    this.#hosts.set(host, { silences, restsUntil: now + rest });
    const [stalest = ''] = this.#hosts.keys();
    if (this.#hosts.size > MAX_HOSTS) this.#hosts.delete(stalest);
  }

  recordAnswer(host: string): void {
    this.#hosts.delete(host);
  }

  /** How many requests the host may have under way, or undefined when it is not backed off. */
  limitOf(host: string, now: number): number | undefined {
    const { silences = 0, restsUntil = 0 } = this.#hosts.get(host) ?? {};
    if (silences < SILENCES_TO_BACK_OFF) return undefined;
    return now < restsUntil ? 0 : 1;
  }

  get names(): string[] {
    return [...this.#hosts.keys()];
  }
}
