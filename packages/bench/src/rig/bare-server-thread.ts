import { createServer } from 'node:http';
import { parentPort, workerData } from 'node:worker_threads';
import { listenOnLoopback } from '@freshet/testkit/publisher';

const body: Uint8Array = workerData;
const headers = { 'content-type': 'image/webp', 'content-length': body.length };

const server = createServer((_, response) => response.writeHead(200, headers).end(body));
parentPort?.postMessage(`${await listenOnLoopback(server)}/`);
