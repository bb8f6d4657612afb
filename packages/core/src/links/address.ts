import type { Sealed } from '@freshet/db';

/** A feed's address in the one spelling that is stored, with its credentials apart. */
export interface Address {
  url: string;
  host: string;
  authorization: Sealed | null;
  /** A JSON object. */
  requestHeaders: Sealed | null;
}

/** It keeps the URL within what a B-tree can index. */
export const MAX_URL_LENGTH = 2000;
