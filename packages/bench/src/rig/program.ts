import { spawn } from 'node:child_process';
import { MINUTE, SECOND } from '@freshet/base/clock';
import { cpuSecondsOf, type Memory, memoryOf, portsOf } from './process-facts.ts';
import type { Scope } from './scope.ts';
import { waitUntil } from './timing.ts';

export interface Program {
  url: string;
  memory(): Promise<Memory>;
  cpuSeconds(): Promise<number>;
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
export async function startProgram(scope: Scope, launch: Launch): Promise<Program> {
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
