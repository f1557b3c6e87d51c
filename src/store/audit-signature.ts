import { createPublicKey, type KeyObject, sign, verify } from 'node:crypto';

/** A signed statement that entry `seq` had this hash, and with it that all before it were as they were. */
export interface Checkpoint {
  seq: number;
  hash: string;
  at: string;
  /** Ed25519, as SPKI in base64: the middle line of a PEM file. */
  publicKey: string;
  signature: string;
}

type Statement = Pick<Checkpoint, 'seq' | 'hash' | 'at'>;

export function signCheckpoint(statement: Statement, privateKey: KeyObject): Checkpoint {
  const signature = sign(null, signedText(statement), privateKey).toString('base64');
  return { ...statement, publicKey: publicKeyOf(privateKey), signature };
}

export function publicKeyOf(privateKey: KeyObject): string {
  return createPublicKey(privateKey).export({ type: 'spki', format: 'der' }).toString('base64');
}

/** Against `publicKey` where one is known, since anyone can sign a checkpoint with a key of their own. */
export function isSigned(checkpoint: Checkpoint, publicKey = checkpoint.publicKey): boolean {
  try {
    const key = createPublicKey({ key: Buffer.from(publicKey, 'base64'), type: 'spki', format: 'der' });
    return verify(null, signedText(checkpoint), key, Buffer.from(checkpoint.signature, 'base64'));
  } catch {
    return false;
  }
}

function signedText({ seq, hash, at }: Statement): Buffer {
  return Buffer.from(`reins audit checkpoint 1\n${seq}\n${hash}\n${at}\n`);
}
