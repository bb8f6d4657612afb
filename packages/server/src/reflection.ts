import { createRegistry, type DescFile, type MessageInitShape, toBinary } from '@bufbuild/protobuf';
import { FileDescriptorProtoSchema } from '@bufbuild/protobuf/wkt';
import { Code, type ConnectRouter } from '@connectrpc/connect';
import * as v1 from './gen/grpc/reflection/v1/reflection_pb.ts';
import * as v1alpha from './gen/grpc/reflection/v1alpha/reflection_pb.ts';

type Question = v1.ServerReflectionRequest['messageRequest'];
type Answer = MessageInitShape<typeof v1.ServerReflectionResponseSchema>['messageResponse'];

/** They differ only in the name of their package. */
const VERSIONS = [v1.ServerReflection, v1alpha.ServerReflection as unknown as typeof v1.ServerReflection];

/** Serves both versions of gRPC server reflection, for the services already on the router. */
export function addReflection(router: ConnectRouter): void {
  const services = [...new Set(router.handlers.map(({ service }) => service)), ...VERSIONS];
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

  for (const { method } of VERSIONS) {
    router.rpc(method.serverReflectionInfo, async function* (requests) {
      for await (const request of requests)
        yield { validHost: request.host, originalRequest: request, messageResponse: answer(request.messageRequest) };
    });
  }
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
