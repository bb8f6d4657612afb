version: v2
clean: true
plugins:
  - local: protoc-gen-es
    out: packages/proto/src/gen
    types: [freshet.v1]
    opt:
      - target=ts
      - import_extension=ts
  - local: protoc-gen-es
    out: packages/server/src/gen
    types: [grpc.health.v1, grpc.reflection.v1, grpc.reflection.v1alpha]
    opt:
      - target=ts
      - import_extension=ts
