import { durationFromMs } from '@bufbuild/protobuf/wkt';
import { Code, ConnectError } from '@connectrpc/connect';
import { type ErrorDetail, ErrorDetailSchema, ErrorReason } from '@freshet/proto';

/** The name of an ErrorReason. */
export type Reason = Exclude<keyof typeof ErrorReason, 'UNSPECIFIED'>;

const USUAL_CODES: Record<Reason, Code> = {
  INVALID_REQUEST: Code.InvalidArgument,
  REQUEST_TOO_LARGE: Code.InvalidArgument,
  NOT_FOUND: Code.NotFound,
  CONFLICT: Code.FailedPrecondition,
  UNAUTHENTICATED: Code.Unauthenticated,
  ROLE: Code.PermissionDenied,
  ACCOUNT_LIMIT: Code.ResourceExhausted,
  SERVER_BUSY: Code.ResourceExhausted,
  UNAVAILABLE: Code.Unavailable,
  COLLECTOR_UNAVAILABLE: Code.Unavailable,
  NOT_CONFIGURED: Code.FailedPrecondition,
  CURSOR_LOST: Code.OutOfRange,
  QUERY_ONLY_EXCLUDES: Code.InvalidArgument,
  QUERY_WITHOUT_WORDS: Code.InvalidArgument,
  CANCELED: Code.Canceled,
  DEADLINE: Code.DeadlineExceeded,
  INTERNAL: Code.Internal,
  PUBLISHER_REFUSED: Code.PermissionDenied,
  PUBLISHER_NOT_FOUND: Code.NotFound,
  PUBLISHER_RATE_LIMITED: Code.ResourceExhausted,
  PUBLISHER_FAILED: Code.Unavailable,
  PUBLISHER_UNREACHABLE: Code.Unavailable,
  ADDRESS_BLOCKED: Code.PermissionDenied,
  ROBOTS: Code.PermissionDenied,
  CONTENT_TOO_LARGE: Code.FailedPrecondition,
  NO_FEED: Code.FailedPrecondition,
  OPML_LIST: Code.FailedPrecondition,
  WRONG_CONTENT: Code.FailedPrecondition,
  CHARSET: Code.FailedPrecondition,
};

interface RefusalDetails {
  field?: string;
  /** In milliseconds. */
  retryAfter?: number;
  publisherStatus?: number;
  /** In place of the reason's usual code. */
  code?: Code;
}

/** The error of a call that failed. All are made here, so that each carries an ErrorDetail. */
export function refusal(reason: Reason, message: string, details: RefusalDetails = {}): ConnectError {
  const { field, retryAfter, publisherStatus, code = USUAL_CODES[reason] } = details;
  const value = {
    reason: ErrorReason[reason],
    field,
    retryAfter: retryAfter === undefined ? undefined : durationFromMs(Math.max(retryAfter, 0)),
    publisherStatus,
  };
  return new ConnectError(message, code, undefined, [{ desc: ErrorDetailSchema, value }]);
}

export const detailOf = (error: ConnectError): ErrorDetail | undefined => error.findDetails(ErrorDetailSchema)[0];

/** The likeliest reason for an error that was made elsewhere, and has only a code. */
export const reasonOfCode = (code: Code): Reason =>
  (Object.keys(USUAL_CODES) as Reason[]).find((reason) => USUAL_CODES[reason] === code) ?? 'INTERNAL';

/** A caller's text, fit to repeat in an error. */
export const quote = (text: string): string => JSON.stringify(text.length > 100 ? `${text.slice(0, 100)}…` : text);

/** `problem` completes a sentence that starts with the field's name. */
export const invalid = (field: string, problem: string) => refusal('INVALID_REQUEST', `${field} ${problem}`, { field });

/** Another account's things get the same answer as those that do not exist. */
export const unknownId = (field: string, thing: string, id: string) =>
  refusal('NOT_FOUND', `no ${thing} has the id ${quote(id)}`, { field });

/**
 * Text that may be a URL, fit to repeat. An `@` in a path stays. If the text is no URL, its password may be why, so all
 * up to the last `@` goes.
 */
export function withoutCredentials(text: string): string {
  const isUrl = /^https?:\/\//i.test(text) && URL.canParse(text);
  return isUrl
    ? text.replace(/^(\w+:\/+)[^/?#]*@/, '$1')
    : text.replace(/^((?:\s*[a-z][a-z\d+.-]*:)*\/\/)?.*@/is, '$1');
}

/** The code that Node or a driver gave an error, such as ENOENT. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Object && 'code' in error && typeof error.code === 'string' ? error.code : undefined;
}
