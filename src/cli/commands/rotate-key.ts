import { rotateKey } from '../../app/operations/rotate-key.ts';
import { withReins } from '../../app/reins.ts';
import type { Invocation } from '../command.ts';
import { OPERATOR } from '../stops.ts';
import { lines, styled } from '../text.ts';

export function run({ settings, out }: Invocation): Promise<number> {
  return withReins(settings, async (reins) => {
    const rotation = await rotateKey(reins, settings, OPERATOR);
    const { keyId, created, resealed, unreadable } = rotation;
    const advice = created
      ? `The new key is the first line of encryption.key in ${settings.home}. Keep a copy of that file elsewhere.`
      : 'No key was made. To bring one in, put it first in REINS_ENCRYPTION_KEY on every machine, and run this again.';
    out.result(
      rotation,
      lines([
        `Encrypted ${resealed} secrets again, with the key ${keyId}.`,
        ...unreadable.map((name) => styled('yellow', `No key here opens ${name}, so it was left as it is.`)),
        created || resealed === 0 ? advice : 'The other keys can go once no backup needs them.',
      ]),
    );
    return unreadable.length > 0 ? 1 : 0;
  });
}
