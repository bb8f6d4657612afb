import { createHmac } from 'node:crypto';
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

export const HUB_CALLBACK_ROUTE = '/websub/';

/** The path at which a WebSub hub calls about one lease. Only who knows the lease's secret can make it. */
export const hubCallbackPath = (leaseId: number, secret: string): string =>
  `${HUB_CALLBACK_ROUTE}${leaseId}/${createHmac('sha256', `callback ${secret}`).digest('base64url')}`;
