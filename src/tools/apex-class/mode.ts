import { phrase } from '../../core/phrase.ts';
import { type OrgReader, undefinedIfRefused } from '../../salesforce/org.ts';
import { namedBy, type RunMode } from '../invocable/executor.ts';

/** From this version on, a class's database calls default to user mode. Before it, they default to system mode. */
const USER_MODE_VERSION = 67;

const COMMENTS_AND_STRINGS = /'(?:[^'\\\n]|\\.)*'|\/\/.*|\/\*[\s\S]*?\*\//g;
const OPTS_OUT = /\bwithout\s+sharing\b|\bSYSTEM_MODE\b|\bas\s+system\b/i;
const OPTS_IN = /\bUSER_MODE\b|\bas\s+user\b/i;
/** What a managed package shows in place of its code. */
const HIDDEN = '(hidden)';

const SYSTEM: RunMode = {
  systemMode: 'yes',
  notes: [phrase('This class runs in system mode: it can read and change what you cannot.')],
};
const MIXED: RunMode = {
  systemMode: 'unknown',
  notes: [phrase('This class runs in system mode wherever its code does not ask for user mode.')],
};
const UNREADABLE: RunMode = {
  systemMode: 'unknown',
  notes: [phrase('You cannot read this class, so it is not known whether it runs in system mode.')],
};

/** Judges the class by its own version and text. Other classes that it calls, and triggers, keep their own modes. */
export async function apexMode(org: OrgReader, name: string): Promise<RunMode> {
  const soql = `SELECT ApiVersion, Body FROM ApexClass WHERE ${namedBy('Name', name)}`;
  const found = (await org.query(soql).catch(undefinedIfRefused))?.records[0];
  if (!found) return UNREADABLE;
  const body = String(found.Body ?? HIDDEN);
  const code = body.replace(COMMENTS_AND_STRINGS, ' ');
  if (OPTS_OUT.test(code)) return SYSTEM;
  if (body === HIDDEN) return UNREADABLE;
  if (Number(found.ApiVersion) >= USER_MODE_VERSION) return { systemMode: 'no', notes: [] };
  return OPTS_IN.test(code) ? MIXED : SYSTEM;
}
