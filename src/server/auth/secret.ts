import { randomBytes } from 'node:crypto';

/** 256 random bits, so a fast hash is enough to store it. The prefix lets a scanner recognise one that has leaked. */
export function newSecret(prefix: string): string {
  return prefix + randomBytes(32).toString('base64url');
}
