import { refusal } from '@freshet/base/errors';

export const denied = (message: string) => refusal('ROLE', message);

export const unauthenticated = (message: string) => refusal('UNAUTHENTICATED', message);

export const jwtExpired = () => unauthenticated('The JWT has expired.');

export const accountDeleted = () => unauthenticated('The account was deleted.');
