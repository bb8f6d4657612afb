import { isIP } from 'node:net';
import ipaddr from 'ipaddr.js';

/** Whether a host name or an address (IPv6 with or without brackets) can only mean this machine. */
export function isLoopback(host: string): boolean {
  const name = host.toLowerCase().replace(/^\[(.*)\]$/, '$1');
  if (isIP(name)) return ipaddr.process(name).range() === 'loopback';
  return name === 'localhost' || name.endsWith('.localhost');
}

/** The URL at which this machine reaches a service bound to `host`. */
export function dialableUrl(host: string, port: number): string {
  if (isIP(host) && ipaddr.process(host).range() === 'unspecified') return `http://127.0.0.1:${port}`;
  return isIP(host) === 6 ? `http://[${host}]:${port}` : `http://${host}:${port}`;
}
