import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { parentPort, workerData } from 'node:worker_threads';

const body: Uint8Array = workerData;
const headers = { 'content-type': 'image/webp', 'content-length': body.length };

const server = createServer((_, response) => response.writeHead(200, headers).end(body)).listen(0, '127.0.0.1', () =>
  parentPort?.postMessage(`http://127.0.0.1:${(server.address() as AddressInfo).port}/`),
);
