import { z } from 'zod';
import type { Source } from './source.ts';

export const SETTINGS_FILE = 'practice-org.json';

const names = z.array(z.string());

const userSchema = z
  .strictObject({
    firstName: z.string(),
    lastName: z.string(),
    title: z.string(),
    timeZone: z.string().refine(isTimeZone, 'Expected a time zone such as America/Sao_Paulo'),
    locale: z.string(),
    permissionSets: names,
    groups: names,
    hiddenFields: names,
  })
  .partial();

const settingsSchema = z
  .strictObject({
    dataPlan: z.string(),
    users: z.partialRecord(z.enum(['admin', 'rep', 'support', 'viewer']), userSchema),
  })
  .partial();

export type UserSettings = z.infer<typeof userSchema>;
export type Settings = z.infer<typeof settingsSchema>;

/** What a DX project has no file for: who the four users are, and where the data plan is. All of it is optional. */
export function loadSettings(source: Source): Settings {
  return source.exists(SETTINGS_FILE) ? source.json(SETTINGS_FILE, settingsSchema) : {};
}

function isTimeZone(timeZone: string): boolean {
  try {
    return Boolean(new Intl.DateTimeFormat('en', { timeZone }));
  } catch {
    return false;
  }
}
