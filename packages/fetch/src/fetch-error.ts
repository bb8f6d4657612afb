import { Code, ConnectError } from '@connectrpc/connect';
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
  /** By the address policy. */
  | 'blocked'
  | 'robots'
  /** We did not ask, or gave up: a lane is full or paused, or the process is stopping. It says nothing of the URL. */
  | 'busy';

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

/** Why something could not be had from a publisher. The message never holds a URL's path, query or credentials. */
export class FetchError extends Error {
  readonly status: number | undefined;
  /** The time before which the publisher asked not to be asked again. */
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

  static fromStored({ kind, message, status }: StoredFailure): FetchError {
    return new FetchError(kind as FailureKind, message, { status });
  }

  toStored(): StoredFailure {
    return { kind: this.kind, message: this.message, status: this.status };
  }

  get connectCode(): Code {
    return CODE_BY_STATUS[this.status ?? 0] ?? CODE_BY_KIND[this.kind];
  }

  /** Whether asking again soon would get the same answer. */
  get isRefusal(): boolean {
    return this.connectCode !== Code.Unavailable && this.connectCode !== Code.ResourceExhausted;
  }

  toConnectError(subject: string): ConnectError {
    return new ConnectError(`${subject}: ${this.message}`, this.connectCode);
  }
}

export const stopping = () => new FetchError('busy', 'Freshet is stopping');
