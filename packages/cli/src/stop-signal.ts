/**
 * Aborts when the process is asked to stop. Repeats change nothing, since under `npm start` one Ctrl-C
 * arrives twice: from the terminal, and again from npm.
 */
export function stopSignal(): AbortSignal {
  const stop = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => stop.abort());
  return stop.signal;
}
