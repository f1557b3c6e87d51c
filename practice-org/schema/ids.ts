const BASE_62 = '0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz';
const CHECK_CHARACTERS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ012345';

/** Seeds take serials below this, so a running org counts on from here. */
export const SEED_SERIALS = 10_000_000;

export const MASTER_RECORD_TYPE_ID = '012000000000000AAA';

/** Adds the three characters that record which of an id's first fifteen are capitals. */
export function toLongId(id: string): string {
  let suffix = '';
  for (let block = 0; block < 15; block += 5) {
    let capitals = 0;
    for (let bit = 0; bit < 5; bit++) {
      const character = id.charAt(block + bit);
      if (character >= 'A' && character <= 'Z') capitals |= 1 << bit;
    }
    suffix += CHECK_CHARACTERS[capitals];
  }
  return id.slice(0, 15) + suffix;
}

/** An 18-character id. Ids with one prefix sort, by character code, in the order of their serials. */
export function makeId(keyPrefix: string, serial: number): string {
  let digits = '';
  for (let rest = serial; rest > 0; rest = Math.floor(rest / 62)) digits = BASE_62[rest % 62] + digits;
  return toLongId(`${keyPrefix}Po0${digits.padStart(9, '0')}`);
}
