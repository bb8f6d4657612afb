# Generates a Go client into ./gen/freshet/v1. In your Go module, with FRESHET as the path to Freshet:
#
#   npx --yes @bufbuild/buf generate "$FRESHET/proto" --template "$FRESHET/proto/buf.gen.go.yaml" && go mod tidy
version: v2
# This gives the protos the `go_package` that they lack.
managed:
  enabled: true
  override:
    # Nothing imports by this path: messages and clients share one package, so it works in a module of any name.
    - file_option: go_package_prefix
      value: gen
plugins:
  - local: [go, run, google.golang.org/protobuf/cmd/protoc-gen-go@v1.36.12]
    out: gen
    opt: paths=source_relative
  - local: [go, run, connectrpc.com/connect/cmd/protoc-gen-connect-go@v1.21.1]
    out: gen
    opt: [paths=source_relative, package_suffix]
