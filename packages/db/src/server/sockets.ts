import { connect, type Socket } from 'node:net';
import type { Duplex } from 'node:stream';

/** The sockets of one pool. The driver has no way to drop its connections and carry on, so they are made here. */
export class Sockets {
  readonly #hostAddress: string | undefined;
  readonly #open = new Set<Socket>();
  #bytesReadByClosed = 0;
  /** While set, a new connection fails at once for this reason. */
  refusal: string | undefined;

  constructor(hostAddress: string | undefined) {
    this.#hostAddress = hostAddress;
  }

  /** For the driver's `socket` option. */
  readonly connect = ({ path }: { path: string | false }, host: string, port: number): Duplex => {
    if (this.refusal) throw new Error(this.refusal);
    const socket = path ? connect(path) : connect({ host: this.#hostAddress ?? host, port, noDelay: true });
    this.#open.add(socket);
    return socket.once('close', () => {
      this.#open.delete(socket);
      this.#bytesReadByClosed += socket.bytesRead;
    });
  };

  get bytesRead(): number {
    return [...this.#open].reduce((sum, socket) => sum + socket.bytesRead, this.#bytesReadByClosed);
  }

  destroyAll(): void {
    for (const socket of this.#open) socket.destroy();
  }
}
