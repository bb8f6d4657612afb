import { createHmac } from 'node:crypto';

export const HUB_CALLBACK_ROUTE = '/websub/';

/** The path at which a WebSub hub calls about one lease. Only who knows the lease's secret can make it. */
export const hubCallbackPath = (leaseId: number, secret: string): string =>
  `${HUB_CALLBACK_ROUTE}${leaseId}/${createHmac('sha256', `callback ${secret}`).digest('base64url')}`;
