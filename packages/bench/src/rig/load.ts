import { setTimeout as sleep } from 'node:timers/promises';
import { SECOND } from '@freshet/base/clock';
import { times } from '../content/random.ts';
import { type Get, openConnection } from './connection.ts';
import { median, secondsOf } from './timing.ts';

export const CLIENTS = 16;

/** Becomes true when `seconds` have passed. */
export function after(seconds: number): () => boolean {
  const end = performance.now() + seconds * SECOND;
  return () => performance.now() >= end;
}

/** Requests under way at the end are waited for and counted, so a server that takes seconds over each loses none. */
export async function requestsPerSecond(get: Get, seconds: number): Promise<number> {
  const connections = await Promise.all(times(CLIENTS, () => openConnection(get)));
  const isOver = after(seconds);
  let answered = 0;
  async function repeat(connection: (typeof connections)[number]) {
    for (; !isOver(); answered++) await connection.get();
  }
  try {
    const elapsed = await secondsOf(() => Promise.all(connections.map(repeat)));
    return answered / elapsed;
  } finally {
    for (const connection of connections) connection.close();
  }
}

/** The milliseconds that each of one client's requests took. It makes at least one. */
export async function latencies(get: Get, isOver: () => boolean, pauseMs = 0): Promise<number[]> {
  const connection = await openConnection(get);
  const samples: number[] = [];
  try {
    do {
      samples.push((await secondsOf(connection.get)) * SECOND);
      if (pauseMs > 0) await sleep(pauseMs);
    } while (!isOver());
    return samples;
  } finally {
    connection.close();
  }
}

/** One client's median, in milliseconds, over some seconds. */
export const medianLatency = async (get: Get, seconds: number): Promise<number> =>
  median(await latencies(get, after(seconds)));

export async function fetchJson<T>(url: string, init?: RequestInit): Promise<T> {
  const response = await fetch(url, init);
  const text = await response.text();
  if (!response.ok) throw new Error(`${url} answered ${response.status}: ${text}`);
  return JSON.parse(text || 'null');
}
