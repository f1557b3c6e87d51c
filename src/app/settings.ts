import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { ReinsError } from '../core/errors.ts';

export type Env = Record<string, string | undefined>;

export interface Settings {
  /** The folder of the database. One home serves one org. */
  home: string;
  profile?: string | undefined;
  /** PostgreSQL, in place of the home's SQLite file. */
  databaseUrl?: string | undefined;
  /** One user's access token, and the org that it is for. */
  orgUrl?: string | undefined;
  orgToken?: string | undefined;
  /** Where users sign in, and the External Client App that they sign in through. */
  loginUrl?: string | undefined;
  clientId?: string | undefined;
  clientSecret?: string | undefined;
  /** Takes the place of the home's key file. */
  encryptionKey?: string | undefined;
}

/** A blank variable counts as unset. A profile is a home of its own, inside the main one. */
export function readSettings(env: Env, profile?: string): Settings {
  if (profile !== undefined && !/^[a-z0-9][\w-]{0,63}$/i.test(profile)) {
    throw new ReinsError(
      'input',
      'invalid_profile',
      `"${profile}" cannot name a profile.`,
      'Use letters, digits, hyphens and underscores, as in --profile sandbox.',
    );
  }
  const databaseUrl = env.REINS_DATABASE_URL?.trim() || undefined;
  if (databaseUrl && profile) {
    throw new ReinsError(
      'input',
      'invalid_setting',
      `REINS_DATABASE_URL names one installation, and --profile ${profile} another.`,
      'Unset the variable, or leave the profile out.',
    );
  }
  const root = resolve(env.REINS_HOME?.trim() || join(homedir(), '.reins'));
  return {
    home: profile ? join(root, 'profiles', profile) : root,
    profile,
    databaseUrl,
    orgUrl: env.REINS_ORG_URL?.trim() || undefined,
    orgToken: env.REINS_ORG_TOKEN?.trim() || undefined,
    loginUrl: env.REINS_LOGIN_URL?.trim() || undefined,
    clientId: env.REINS_CLIENT_ID?.trim() || undefined,
    clientSecret: env.REINS_CLIENT_SECRET?.trim() || undefined,
    encryptionKey: env.REINS_ENCRYPTION_KEY?.trim() || undefined,
  };
}

/** A command for a person to run, which reaches the same profile. */
export function commandLine({ profile }: Settings, words: string): string {
  return profile ? `reins ${words} --profile ${profile}` : `reins ${words}`;
}
