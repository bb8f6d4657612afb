import { spawn } from 'node:child_process';
import { readdir, readFile, readlink } from 'node:fs/promises';
import { MINUTE, SECOND } from '@freshet/base/clock';
import type { Scope } from './scope.ts';
import { waitUntil } from './timing.ts';

export interface Memory {
  residentMb: number;
  peakMb: number;
}

const LISTENING = '0A';

async function memoryOf(pid: number): Promise<Memory> {
  const status = await readFile(`/proc/${pid}/status`, 'utf8');
  const megabytes = (field: string) => Number(status.match(new RegExp(`${field}:\\s*(\\d+)`))?.[1]) / 1024;
  return { residentMb: megabytes('VmRSS'), peakMb: megabytes('VmHWM') };
}

const TICKS_PER_SECOND = 100;

/** The fields of /proc/PID/stat from the third on; none once the process has ended. */
async function statusOf(pid: number | string): Promise<number[]> {
  const line = await readFile(`/proc/${pid}/stat`, 'utf8').catch(() => '');
  return line
    .slice(line.lastIndexOf(')') + 2)
    .split(' ')
    .map(Number);
}

export const parentOf = async (pid: number): Promise<number> => (await statusOf(pid))[1] ?? 0;

/** The CPU-seconds of a process and its children, running or ended. */
export async function cpuSecondsOf(pid: number): Promise<number> {
  let ticks = 0;
  for (const name of (await readdir('/proc')).filter(Number)) {
    const fields = await statusOf(name);
    if (Number(name) === pid || fields[1] === pid) for (const spent of fields.slice(11, 15)) ticks += spent;
  }
  return ticks / TICKS_PER_SECOND;
}

/** The IPv4 ports that a process listens on; none once it has ended. */
async function portsOf(pid: number): Promise<number[]> {
  const descriptors = await readdir(`/proc/${pid}/fd`).catch(() => []);
  const held = await Promise.all(descriptors.map((fd) => readlink(`/proc/${pid}/fd/${fd}`).catch(() => '')));
  const sockets = await readFile(`/proc/${pid}/net/tcp`, 'utf8').catch(() => '');
  return sockets.split('\n').flatMap((line) => {
    const [, local = '', , state, , , , , , inode] = line.trim().split(/\s+/);
    return state === LISTENING && held.includes(`socket:[${inode}]`) ? Number.parseInt(local.slice(-4), 16) : [];
  });
}

interface Launch {
  command: string;
  args: string[];
  /** The whole environment, so that the caller's own settings cannot reach the program. */
  env: Record<string, string>;
  /** Answers 200 on the wanted port, once the program is ready. */
  readyPath: string;
}

const START_TIME = 3 * MINUTE;
const STOP_TIME = 20 * SECOND;
const KEPT_OUTPUT = 2000;

function spawnServer({ command, args, env }: Launch) {
  const child = spawn(command, args, { env, stdio: ['ignore', 'pipe', 'pipe'] });
  const state = { output: '', isReady: false, hasEnded: false };
  const keep = (text: unknown) => {
    state.output = `${state.output}${text}`.slice(-KEPT_OUTPUT);
  };
  child.stdout.on('data', keep);
  child.stderr.on('data', keep);
  child.on('error', keep);
  const ended = new Promise<void>((resolve) =>
    child.on('close', (code, signal) => {
      state.hasEnded = true;
      if (state.isReady && code !== 0 && !child.killed)
        console.error(`${command} ended with ${code ?? signal}:\n${state.output}`);
      resolve();
    }),
  );
  async function stop() {
    child.kill('SIGTERM');
    const overdue = setTimeout(() => child.kill('SIGKILL'), STOP_TIME);
    await ended;
    clearTimeout(overdue);
  }
  return { pid: child.pid, state, stop };
}

async function answersOk(url: string): Promise<boolean> {
  const response = await fetch(url).catch(() => undefined);
  await response?.body?.cancel();
  return response?.ok ?? false;
}

/**
 * Starts a server that is set to listen on port 0 of 127.0.0.1, and finds the port that it got. A port chosen
 * beforehand could be taken by another server first, which would then get the benchmark's requests.
 */
export async function startProgram(scope: Scope, launch: Launch) {
  const { pid, state } = await scope.own(
    () => spawnServer(launch),
    (server) => server.stop(),
  );
  if (pid === undefined) throw new Error(`${launch.command} is missing, or cannot be run.`);
  let url = '';
  const isReady = async () => {
    if (state.hasEnded) throw new Error(`${launch.command} did not start:\n${state.output}`);
    for (const port of await portsOf(pid)) {
      url = `http://127.0.0.1:${port}`;
      if (await answersOk(url + launch.readyPath)) return true;
    }
    return false;
  };
  await waitUntil(`${launch.command} to start`, isReady, START_TIME);
  state.isReady = true;
  return { url, memory: () => memoryOf(pid), cpuSeconds: () => cpuSecondsOf(pid) };
}
