import ipaddr from 'ipaddr.js';

type Address = ipaddr.IPv4 | ipaddr.IPv6;

const GLOBAL_UNICAST = ipaddr.parseCIDR('2000::/3');
const NAT64 = ipaddr.parseCIDR('64:ff9b::/96');

const isIn = (address: Address, range: [Address, number]) => address.kind() === range[0].kind() && address.match(range);

/** An IPv6 address that only wraps an IPv4 one is judged as that. */
function unwrap(text: string): Address {
  const address = ipaddr.process(text);
  return isIn(address, NAT64) ? ipaddr.fromByteArray(address.toByteArray().slice(12)) : address;
}

const isPublic = (address: Address) =>
  address.range() === 'unicast' && (address.kind() === 'ipv4' || isIn(address, GLOBAL_UNICAST));

function parseNetwork(network: string): [Address, number] {
  if (network.includes('/')) return ipaddr.parseCIDR(network);
  const address = ipaddr.parse(network);
  return [address, address.toByteArray().length * 8];
}

/** Says whether an IP address may be dialled: public ones, and those in `allowedNetworks`. */
export function addressPolicy(allowedNetworks: string[]): (address: string) => boolean {
  const ranges = allowedNetworks.map(parseNetwork);
  return (text) => {
    const address = unwrap(text);
    return isPublic(address) || ranges.some((range) => isIn(address, range));
  };
}
