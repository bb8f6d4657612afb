import { STATUS_CODES } from 'node:http';
import { Code, type ConnectError } from '@connectrpc/connect';
import { SECOND } from '@freshet/base/clock';
import { type Reason, refusal } from '@freshet/base/errors';

/** A first transient failure is remembered only this long, so that a task's first retry asks the publisher again. */
export const REMEMBER_TRANSIENT = 10 * SECOND;

const UNANSWERED: Reason[] = ['PUBLISHER_UNREACHABLE', 'PUBLISHER_FAILED'];
const POSTPONED: Reason[] = ['SERVER_BUSY', 'PUBLISHER_RATE_LIMITED'];

function reasonOfStatus(status: number): Reason {
  if (status === 404 || status === 410) return 'PUBLISHER_NOT_FOUND';
  if (status === 429) return 'PUBLISHER_RATE_LIMITED';
  const mayPass = status < 400 || status >= 500 || status === 408 || status === 425;
  return mayPass ? 'PUBLISHER_FAILED' : 'PUBLISHER_REFUSED';
}

/** Why something could not be had from a publisher. The message never holds a URL's path, query or credentials. */
export class FetchError extends Error {
  /** The HTTP status that the publisher answered with, if that was the cause. */
  readonly status: number | undefined;
  /** Asking again is of no use before this time: the publisher said so, or the failure is remembered until then. */
  readonly retryAt: number | undefined;

  constructor(
    readonly reason: Reason,
    message: string,
    details: { status?: number; retryAt?: number } = {},
  ) {
    super(message);
    this.status = details.status;
    this.retryAt = details.retryAt;
  }

  static ofStatus(host: string, status: number, retryAt?: number): FetchError {
    const answer = `${host} answered HTTP ${status} ${STATUS_CODES[status] ?? ''}`.trim();
    const message = status < 300 ? `${answer}, with an empty body` : answer;
    return new FetchError(reasonOfStatus(status), message, { status, retryAt });
  }

  /** Lets any FetchError through, and throws anything else on. */
  static ofAny(error: unknown): FetchError {
    if (error instanceof FetchError) return error;
    throw error;
  }

  /** Lets a publisher's fault through, and throws anything else on: that includes not having asked. */
  static ofPublisher(error: unknown): FetchError {
    if (error instanceof FetchError && !error.wasNotAsked) return error;
    throw error;
  }

  /** We did not ask, or gave up: a lane is full or paused, or the process is stopping. It says nothing of the URL. */
  get wasNotAsked(): boolean {
    return !this.status && POSTPONED.includes(this.reason);
  }

  /** There was no connection, or it broke or timed out. */
  get wasNotAnswered(): boolean {
    return !this.status && UNANSWERED.includes(this.reason);
  }

  /** Whether the fault may pass, so that asking again later is worth it. */
  get isTransient(): boolean {
    return UNANSWERED.includes(this.reason) || POSTPONED.includes(this.reason);
  }

  /** The publisher answered with something that is no feed. */
  get isNotAFeed(): boolean {
    return this.reason === 'NO_FEED' || this.reason === 'OPML_LIST';
  }

  toConnectError(subject: string, now: number): ConnectError {
    const { reason, message, status, retryAt } = this;
    // Of a publisher's refusals, only these two are about permission.
    const isOtherRefusal = reason === 'PUBLISHER_REFUSED' && status !== 401 && status !== 403;
    return refusal(reason, `${subject}: ${message}`, {
      code: isOtherRefusal ? Code.Unavailable : undefined,
      publisherStatus: status,
      retryAfter: retryAt === undefined ? undefined : retryAt - now,
    });
  }
}

/** For `catch`: gives nothing when the publisher has refused for good. A fault that may pass is thrown on. */
export function unlessTransient(error: unknown): undefined {
  if (!(error instanceof FetchError) || error.isTransient) throw error;
}

export const stopping = () => new FetchError('SERVER_BUSY', 'Freshet is stopping');
export const noRoom = () => new FetchError('SERVER_BUSY', 'too much is being downloaded just now');
export const unwanted = () => new FetchError('SERVER_BUSY', 'nobody waits for it any more');
