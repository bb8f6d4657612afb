import { create } from '@bufbuild/protobuf';
import { ConnectError } from '@connectrpc/connect';
import { type ErrorDetail, ErrorDetailSchema } from '@freshet/proto';

/** Why a call failed. The reason is UNSPECIFIED when the error is not the server's, as when it could not be reached. */
export const errorDetailOf = (error: unknown): ErrorDetail =>
  ConnectError.from(error).findDetails(ErrorDetailSchema)[0] ?? create(ErrorDetailSchema);
