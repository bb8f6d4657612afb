import { Code, ConnectError } from '@connectrpc/connect';

export const denied = (message: string) => new ConnectError(message, Code.PermissionDenied);

export const unauthenticated = (message: string) => new ConnectError(message, Code.Unauthenticated);

export const jwtExpired = () => unauthenticated('The JWT has expired.');

export const accountDeleted = () => unauthenticated('The account was deleted.');
