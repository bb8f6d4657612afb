version: v2
modules:
  - path: proto
  # gRPC's health and reflection protocols, from grpc-health-check 2.1.0 and @grpc/reflection 1.0.4. They are the
  # gRPC Authors' work, under the Apache licence in that folder. Only their white space is changed, by `buf format`.
  - path: packages/server/grpc-proto
lint:
  use:
    - STANDARD
    - COMMENTS
  ignore:
    - packages/server/grpc-proto
breaking:
  use:
    - FILE
