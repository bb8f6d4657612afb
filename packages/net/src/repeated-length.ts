import { Duplex } from 'node:stream';

export const MAX_HEADER_SIZE = 128 * 1024;

const LENGTH_LINE = /^content-length:(.*)\r?\n/gim;

/** RFC 9110 lets a Content-Length that repeats one value be read as that value. Values that differ stay an error. */
function withOneLength(head: string): string {
  const lengths = [...head.matchAll(LENGTH_LINE)].flatMap(([, list = '']) => list.split(',').map((n) => n.trim()));
  if (new Set(lengths).size !== 1) return head;
  return head.replace(LENGTH_LINE, '').replace('\n', () => `\nContent-Length: ${lengths[0]}\r\n`);
}

/** Wraps a connection for one request, since Node's parser refuses a repeated Content-Length however lenient. */
export function mergeRepeatedLength(socket: Duplex): Duplex {
  const wrapped = new Duplex({
    read: () => socket.resume(),
    write: (chunk, _encoding, done) => socket.write(chunk, done),
    destroy(error, done) {
      socket.destroy();
      done(error);
    },
  });
  let start: string | undefined = '';
  socket.on('data', (chunk: Buffer) => {
    if (start === undefined) return wrapped.push(chunk) || socket.pause();
    start += chunk.toString('latin1');
    const headEnd = start.search(/\n\r?\n/) + 1;
    if (headEnd === 0 && start.length <= MAX_HEADER_SIZE) return;
    const mended = withOneLength(start.slice(0, headEnd)) + start.slice(headEnd);
    start = undefined;
    return wrapped.push(mended, 'latin1');
  });
  socket.on('end', () => wrapped.push(null));
  socket.on('error', (error) => wrapped.destroy(error));
  return wrapped;
}
