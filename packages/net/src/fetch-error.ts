import { Code, type ConnectError } from '@connectrpc/connect';
import { SECOND } from '@freshet/base/clock';
import { type Reason, refusal } from '@freshet/base/errors';
import type { StoredFailure } from '@freshet/db';

export type FailureKind =
  /** The publisher answered with `status`. */
  | 'status'
  /** No connection was made: DNS, no route, refused. The fault may be our own network's. */
  | 'unreachable'
  /** A time-out, a TLS fault, a reset, a bad redirect. */
  | 'broken'
  | 'too_large'
  /** The body is not the kind of thing that was asked for. */
  | 'wrong_type'
  /** By the address policy, or for a host that cannot exist. */
  | 'blocked'
  | 'robots'
  /** We did not ask, or gave up: a lane is full or paused, or the process is stopping. It says nothing of the URL. */
  | 'busy';

const REASON_BY_KIND: Record<Exclude<FailureKind, 'status'>, Reason> = {
  unreachable: 'PUBLISHER_UNREACHABLE',
  broken: 'PUBLISHER_FAILED',
  too_large: 'CONTENT_TOO_LARGE',
  wrong_type: 'WRONG_CONTENT',
  blocked: 'ADDRESS_BLOCKED',
  robots: 'ROBOTS',
  busy: 'SERVER_BUSY',
};

const REASON_BY_STATUS: Record<number, Reason> = {
  404: 'PUBLISHER_NOT_FOUND',
  410: 'PUBLISHER_NOT_FOUND',
  429: 'PUBLISHER_RATE_LIMITED',
};

const CODE_BY_KIND: Record<FailureKind, Code> = {
  status: Code.Unavailable,
  unreachable: Code.Unavailable,
  broken: Code.Unavailable,
  too_large: Code.FailedPrecondition,
  wrong_type: Code.FailedPrecondition,
  blocked: Code.PermissionDenied,
  robots: Code.PermissionDenied,
  busy: Code.ResourceExhausted,
};

const CODE_BY_STATUS: Record<number, Code> = {
  401: Code.PermissionDenied,
  403: Code.PermissionDenied,
  404: Code.NotFound,
  410: Code.NotFound,
  429: Code.ResourceExhausted,
};

/** A first transient failure is remembered only this long, so that a task's first retry asks the publisher again. */
export const REMEMBER_TRANSIENT = 10 * SECOND;

const TRANSIENT_KINDS: FailureKind[] = ['unreachable', 'broken', 'busy'];
const TRANSIENT_CLIENT_ERRORS = [408, 425, 429];

/** Why something could not be had from a publisher. The message never holds a URL's path, query or credentials. */
export class FetchError extends Error {
  readonly status: number | undefined;
  /** Asking again is of no use before this time: the publisher said so, or the failure is remembered until then. */
  readonly retryAt: number | undefined;

  constructor(
    readonly kind: FailureKind,
    message: string,
    details: { status?: number; retryAt?: number } = {},
  ) {
    super(message);
    this.status = details.status;
    this.retryAt = details.retryAt;
  }

  /** Lets a publisher's fault through, and throws anything else on: that includes being too busy to ask. */
  static ofPublisher(error: unknown): FetchError {
    if (error instanceof FetchError && error.kind !== 'busy') return error;
    throw error;
  }

  static fromStored({ kind, message, status }: StoredFailure, retryAt: number): FetchError {
    return new FetchError(kind as FailureKind, message, { status, retryAt });
  }

  toStored(): StoredFailure {
    return { kind: this.kind, message: this.message, status: this.status };
  }

  get reason(): Reason {
    const { kind, status = 0 } = this;
    if (kind !== 'status') return REASON_BY_KIND[kind];
    return REASON_BY_STATUS[status] ?? (this.isTransient ? 'PUBLISHER_FAILED' : 'PUBLISHER_REFUSED');
  }

  get connectCode(): Code {
    return CODE_BY_STATUS[this.status ?? 0] ?? CODE_BY_KIND[this.kind];
  }

  /** Whether the fault may pass, so that asking again later is worth it. */
  get isTransient(): boolean {
    const { kind, status = 0 } = this;
    if (kind !== 'status') return TRANSIENT_KINDS.includes(kind);
    return status < 400 || status >= 500 || TRANSIENT_CLIENT_ERRORS.includes(status);
  }

  toConnectError(subject: string): ConnectError {
    return refusal(this.reason, `${subject}: ${this.message}`, {
      code: this.connectCode,
      publisherStatus: this.status,
    });
  }
}

export const stopping = () => new FetchError('busy', 'Freshet is stopping');
