import type { IncomingHttpHeaders } from 'node:http';

/** All that is known of a request when its caller is found: no byte of the body has been read. */
export interface RequestHead {
  headers: IncomingHttpHeaders;
  rawHeaders: string[];
  httpVersion: string;
}
