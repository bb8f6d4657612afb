/** The port could not be opened. Its message is one sentence that names the setting to change. */
export class ListenError extends Error {
  override name = 'ListenError';

  constructor(cause: NodeJS.ErrnoException, host: string, port: number, portVariable: string) {
    super(explain(cause, host, port, portVariable), { cause });
  }
}

function explain({ code, message }: NodeJS.ErrnoException, host: string, port: number, portVariable: string): string {
  switch (code) {
    case 'EADDRINUSE':
      return `Port ${port} on ${host} is already in use: stop what is using it, or set ${portVariable} to another port.`;
    case 'EACCES':
      return `This user may not listen on port ${port}: set ${portVariable} to a port above 1023.`;
    default:
      return `Cannot listen on ${host} (${code ?? message}): set FRESHET_HOST to an address of this machine.`;
  }
}
