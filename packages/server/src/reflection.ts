import { create, createRegistry, type DescFile, fromBinary, type MessageInitShape, toBinary } from '@bufbuild/protobuf';
import { FileDescriptorProtoSchema } from '@bufbuild/protobuf/wkt';
import { Code, type ConnectRouter } from '@connectrpc/connect';
import * as v1 from './gen/grpc/reflection/v1/reflection_pb.ts';
import * as v1alpha from './gen/grpc/reflection/v1alpha/reflection_pb.ts';

type Question = v1.ServerReflectionRequest['messageRequest'];
type Answer = MessageInitShape<typeof v1.ServerReflectionResponseSchema>['messageResponse'];

/** Serves both versions of gRPC server reflection, for the services already on the router. */
export function addReflection(router: ConnectRouter): void {
  const services = [
    ...new Set(router.handlers.map(({ service }) => service)),
    v1.ServerReflection,
    v1alpha.ServerReflection,
  ];
  const files = withImports(services.map(({ file }) => file));
  const types = createRegistry(...files);

  function answer(question: Question): Answer {
    switch (question.case) {
      case 'listServices':
        return {
          case: 'listServicesResponse',
          value: { service: services.map(({ typeName }) => ({ name: typeName })) },
        };
      case 'fileByFilename':
        return describe(files.find(({ proto }) => proto.name === question.value));
      case 'fileContainingSymbol':
        // A method or a field is found through its parent.
        return describe((types.get(question.value) ?? types.get(question.value.replace(/\.\w+$/, '')))?.file);
      case 'fileContainingExtension':
        return failure(Code.NotFound, 'This server has no extensions.');
      case 'allExtensionNumbersOfType':
        return types.getMessage(question.value)
          ? { case: 'allExtensionNumbersResponse', value: { baseTypeName: question.value } }
          : failure(Code.NotFound, 'This server has no such message type.');
      case undefined:
        return failure(Code.InvalidArgument, 'message_request is not set.');
    }
  }

  const respond = (request: v1.ServerReflectionRequest) =>
    create(v1.ServerReflectionResponseSchema, {
      validHost: request.host,
      originalRequest: request,
      messageResponse: answer(request.messageRequest),
    });

  router.rpc(v1.ServerReflection.method.serverReflectionInfo, async function* (requests) {
    for await (const request of requests) yield respond(request);
  });
  // The two versions have the same bytes on the wire.
  router.rpc(v1alpha.ServerReflection.method.serverReflectionInfo, async function* (requests) {
    for await (const request of requests) {
      const upgraded = fromBinary(
        v1.ServerReflectionRequestSchema,
        toBinary(v1alpha.ServerReflectionRequestSchema, request),
      );
      const response = toBinary(v1.ServerReflectionResponseSchema, respond(upgraded));
      yield fromBinary(v1alpha.ServerReflectionResponseSchema, response);
    }
  });
}

function withImports(files: DescFile[]): DescFile[] {
  return [...new Set(files.flatMap((file) => [file, ...withImports(file.dependencies)]))];
}

function describe(file: DescFile | undefined): Answer {
  if (!file) return failure(Code.NotFound, 'This server has no such file or symbol.');
  const fileDescriptorProto = withImports([file]).map(({ proto }) => toBinary(FileDescriptorProtoSchema, proto));
  return { case: 'fileDescriptorResponse', value: { fileDescriptorProto } };
}

function failure(errorCode: Code, errorMessage: string): Answer {
  return { case: 'errorResponse', value: { errorCode, errorMessage } };
}
