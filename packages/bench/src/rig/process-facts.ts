// What Linux says of a running process.
import { readdir, readFile, readlink } from 'node:fs/promises';

export interface Memory {
  residentMb: number;
  peakMb: number;
}

const LISTENING = '0A';

export async function memoryOf(pid: number): Promise<Memory> {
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
export async function portsOf(pid: number): Promise<number[]> {
  const descriptors = await readdir(`/proc/${pid}/fd`).catch(() => []);
  const held = await Promise.all(descriptors.map((fd) => readlink(`/proc/${pid}/fd/${fd}`).catch(() => '')));
  const sockets = await readFile(`/proc/${pid}/net/tcp`, 'utf8').catch(() => '');
  return sockets.split('\n').flatMap((line) => {
    const [, local = '', , state, , , , , , inode] = line.trim().split(/\s+/);
    return state === LISTENING && held.includes(`socket:[${inode}]`) ? Number.parseInt(local.slice(-4), 16) : [];
  });
}
