import { lookup } from 'node:dns';
import { BlockList, isIP, type LookupFunction } from 'node:net';
import { ReinsError } from '../../core/errors.ts';
import { OPERATOR_FILE } from './operator-file.ts';

/** From IANA's registries of special-purpose addresses. */
const INNER = `0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12 192.0.0.0/24 192.0.2.0/24
  192.88.99.0/24 192.168.0.0/16 198.18.0.0/15 198.51.100.0/24 203.0.113.0/24 224.0.0.0/3`;
/** All of IPv6 but global unicast, and within that the ranges that wrap an IPv4 address. */
const INNER_V6 = '::/3 4000::/2 8000::/1 2001::/23 2001:db8::/32 2002::/16';

function rangesOf(text: string, family: 'ipv4' | 'ipv6'): (address: string) => boolean {
  const list = new BlockList();
  for (const [network = '', bits] of text.split(/\s+/).map((range) => range.split('/'))) {
    list.addSubnet(network, Number(bits), family);
  }
  return (address) => list.check(address, family);
}

const [isInnerV4, isInnerV6] = [rangesOf(INNER, 'ipv4'), rangesOf(INNER_V6, 'ipv6')];

function isInner(address: string): boolean {
  return isIP(address) === 4 ? isInnerV4(address) : isInnerV6(address);
}

export function isOpened({ origin, protocol, hostname }: URL, privateOrigins: string[]): boolean {
  const asked = [origin, `${protocol}//${hostname}:*`];
  return protocol.startsWith('http') && asked.some((each) => privateOrigins.includes(each));
}

/** Throws unless the operator has opened this origin, or it is HTTPS and not an inner address written out. */
export function checkAddress(url: URL, privateOrigins: string[]): void {
  if (url.username || url.password) throw refused('An address may not hold a password.', 'Give it as a header.');
  if (isOpened(url, privateOrigins)) return;
  const host = url.hostname.replace(/^\[|\]$/g, '');
  if (url.protocol !== 'https:' || (isIP(host) && isInner(host))) throw notPublic(url.origin);
}

/** Judges a name's addresses as the socket is opened, so that it cannot point elsewhere between check and use. */
export const publicLookup: LookupFunction = (hostname, options, callback) => {
  lookup(hostname, options, (error, found, family) => {
    const addresses = [found ?? []].flat().map((each) => (typeof each === 'string' ? each : each.address));
    callback(error ?? (addresses.some(isInner) ? notPublic(hostname) : null), found, family);
  });
};

function notPublic(where: string): ReinsError {
  const next = `Whoever runs Reins can open its origin, under "privateOrigins" in the home's ${OPERATOR_FILE}.`;
  return refused(`Reins connects only to public HTTPS addresses, and ${where.slice(0, 200)} is not one.`, next);
}

function refused(message: string, next: string): ReinsError {
  return new ReinsError('policy', 'address_refused', message, next);
}
