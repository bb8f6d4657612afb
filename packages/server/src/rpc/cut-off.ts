import { createContextKey, type HandlerContext } from '@connectrpc/connect';

export const cutOffKey = createContextKey(() => {});

/** Drops a call's response with whatever it has not sent. An error could not reach a caller who has stopped reading. */
export const cutOff = (call: HandlerContext): void => call.values.get(cutOffKey)();
