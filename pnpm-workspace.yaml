packages:
  - packages/*
  - services/*

# One version of everything that more than one package uses.
catalog:
  "@bufbuild/protobuf": 2.17.0
  "@connectrpc/connect": 2.4.1
  "@connectrpc/connect-node": 2.4.1
  "@connectrpc/connect-web": 2.4.1
  drizzle-orm: 0.45.4
  entities: ^9.0.0
  htmlparser2: ^12.0.0
  ipaddr.js: ^2.5.0
  lru-cache: ^11.6.6
  p-limit: 7.3.3
  piscina: 5.4.0
  postgres: 4.3.0
  prom-client: ^15.1.3
  sharp: 0.35.6
  thumbhash: ^0.1.1
  zod: ^4.6.7
