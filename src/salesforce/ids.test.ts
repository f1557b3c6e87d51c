import { expect, test } from 'vitest';
import { isId, longId, shortId } from './ids.ts';

test.each(['001D000000IqhSLIAZ', '003RO0000035WQgYAM', '001xx000003DGb2AAG'])('%s survives being shortened', (id) => {
  expect(longId(shortId(id))).toBe(id);
});

test.each(['001d000000iqhsliaz', '001D000000IqhSLAAA', '001D000000IqhS', "001D000000IqhS'", ''])(
  '%j is no id',
  (text) => {
    expect(isId(text)).toBe(false);
    expect(() => longId(text)).toThrow('not a record id');
  },
);
