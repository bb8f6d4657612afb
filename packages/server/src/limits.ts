import { KB, MB } from '@freshet/base/bytes';
import { MINUTE, SECOND } from '@freshet/base/clock';

/** The request line and headers, which hold the whole message of an RPC sent as GET. */
export const MAX_HEADER_SIZE = 64 * KB;
/** A request message, after decompression. */
export const MAX_REQUEST_SIZE = 256 * KB;
/** Room for 10 MB of OPML in base64. */
export const MAX_IMPORT_SIZE = 14 * MB;
/** Room for the file of ImportItems in base64. Compressed, its request has the limit above. */
export const MAX_ITEMS_IMPORT_SIZE = 342 * MB;

export const MAX_CONNECTIONS = 20_000;
/** Requests waiting their turn on one HTTP/1.1 connection. */
export const MAX_PIPELINED = 64;

/** How many may be in flight on one port. Health needs no token, so it must not be able to crowd out the rest. */
export const MAX_IN_FLIGHT = {
  calls: 2000,
  streams: 10_000,
  'health checks': 100,
  'health watches': 100,
  /** To plain routes. One that signs in counts as a call from then on. */
  requests: 10_000,
  probes: 1000,
};

export type Pool = keyof typeof MAX_IN_FLIGHT;

/** Of those, how many may come from the API keys and JWTs of one account. */
export const MAX_IN_FLIGHT_FOR_ACCOUNT: Partial<typeof MAX_IN_FLIGHT> = { calls: 64, streams: 100 };

/** For a new connection's first bytes, and for the headers of an HTTP/1.1 request. */
export const HEADERS_TIMEOUT = 20 * SECOND;
/** For a request's body to arrive, and for a response or a stream's message to be taken. */
export const TRANSFER_TIMEOUT = MINUTE;
/** For a connection with no request open. Load balancers commonly allow 60 s, and should hang up first. */
export const IDLE_TIMEOUT = 75 * SECOND;
/** For a plain route to answer. An RPC has the deadline that its caller sets. */
export const ROUTE_DEADLINE = 2 * MINUTE;
export const READINESS_TIMEOUT = 2 * SECOND;
