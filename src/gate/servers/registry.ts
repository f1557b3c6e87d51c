import { ReinsError } from '../../core/errors.ts';
import type { Secrets } from '../../store/secrets.ts';
import type { Store } from '../../store/store.ts';
import type { Transaction } from '../../store/transaction.ts';
import { digestOfTool, type RemoteTool } from '../../tools/mcp/pin.ts';
import { OPERATOR_FILE, type Program, readOperatorFile } from './operator-file.ts';

export interface ServerSummary {
  name: string;
  transport: 'http' | 'stdio';
  /** The rest of its address may be a secret, and is not shown. */
  origin?: string | undefined;
}

/** Stored encrypted as a whole. */
export interface Registration {
  url: string;
  headers?: Record<string, string> | undefined;
  /** For OAuth with a server that lets no client register itself. */
  client?: { id: string; secret?: string | undefined } | undefined;
}

export type HttpTarget = Registration & { name: string; privateOrigins: string[] };
export type Target = HttpTarget | (Program & { name: string });

/** What is kept encrypted for a server: how to reach it, its OAuth tokens, and a sign-in that is under way. */
const PARTS = ['registration', 'grant', 'challenge', 'sign-in'] as const;
type Part = (typeof PARTS)[number];

/** Which servers there are, and what each last said that its tools are. */
export class Registry {
  readonly store: Store;
  readonly #secrets: Secrets;
  readonly #home: string;

  constructor(store: Store, secrets: Secrets, home: string) {
    this.store = store;
    this.#secrets = secrets;
    this.#home = home;
  }

  /** A program in the operator's file hides a registered server of its name. */
  async list(): Promise<ServerSummary[]> {
    const programs = Object.keys((await readOperatorFile(this.#home)).mcpServers);
    const rows = await this.store.db.selectFrom('mcp_servers').selectAll().orderBy('name').execute();
    return [
      ...programs.map((name) => ({ name, transport: 'stdio' as const })),
      ...rows.filter(({ name }) => !programs.includes(name)).map((row) => ({ ...row, transport: 'http' as const })),
    ];
  }

  /** The inner addresses that the operator has opened to admins. */
  async privateOrigins(): Promise<string[]> {
    return (await readOperatorFile(this.#home)).privateOrigins;
  }

  async target(name: string): Promise<Target> {
    const { mcpServers, privateOrigins } = await readOperatorFile(this.#home);
    const program = Object.hasOwn(mcpServers, name) && mcpServers[name];
    if (program) return { ...program, name };
    const registration = await this.read<Registration>(name, 'registration');
    if (!registration) throw noSuchServer(name);
    return { ...registration, name, privateOrigins };
  }

  /** Replaces all that was kept under this name, so that an old secret never travels to a new address. */
  async register(adminId: string, name: string, registration: Registration): Promise<ServerSummary> {
    const { mcpServers, privateOrigins } = await readOperatorFile(this.#home);
    if (Object.hasOwn(mcpServers, name)) throw operatorsOwn(name);
    const url = new URL(registration.url);
    (await import('./addresses.ts')).checkAddress(url, privateOrigins);
    const row = { name, origin: url.origin };
    await this.store.commit(async (tx) => {
      await this.#erase(tx, name);
      await tx.db.insertInto('mcp_servers').values(row).execute();
      await this.write(name, 'registration', registration, tx);
      tx.audit({ type: 'server.registered', userId: adminId, payload: row });
    });
    return { ...row, transport: 'http' };
  }

  async remove(adminId: string, name: string): Promise<ServerSummary> {
    const server = (await this.list()).find((each) => each.name === name);
    if (server?.transport !== 'http') throw server ? operatorsOwn(name) : noSuchServer(name);
    await this.store.commit(async (tx) => {
      await this.#erase(tx, name);
      tx.audit({ type: 'server.removed', userId: adminId, payload: { name } });
    });
    return server;
  }

  async read<T>(name: string, part: Part, tx?: Transaction): Promise<T | undefined> {
    const text = await this.#secrets.get(`server/${name}/${part}`, tx?.db);
    return text === undefined ? undefined : JSON.parse(text);
  }

  /** `undefined` erases it. */
  write(name: string, part: Part, value: object | undefined, tx?: Transaction): Promise<void> {
    const secret = `server/${name}/${part}`;
    return value ? this.#secrets.put(secret, JSON.stringify(value), tx) : this.#secrets.delete(secret, tx);
  }

  /** The digests of a server's tools when it was last asked, unless it never answered. */
  async lastSeen(server: string): Promise<string[] | undefined> {
    const query = this.store.db.selectFrom('mcp_listings').select('digests').where('server', '=', server);
    const row = await query.executeTakeFirst();
    return row && JSON.parse(row.digests);
  }

  async saw(server: string, tools: RemoteTool[]): Promise<void> {
    const digests = JSON.stringify(tools.map(digestOfTool).sort());
    if (digests === JSON.stringify(await this.lastSeen(server))) return;
    await this.store.commit((tx) =>
      tx.db
        .insertInto('mcp_listings')
        .values({ server, digests })
        .onConflict((conflict) => conflict.column('server').doUpdateSet({ digests }))
        .execute(),
    );
  }

  async #erase(tx: Transaction, name: string): Promise<void> {
    await tx.db.deleteFrom('mcp_servers').where('name', '=', name).execute();
    await tx.db.deleteFrom('mcp_listings').where('server', '=', name).execute();
    for (const part of PARTS) await this.write(name, part, undefined, tx);
  }
}

export function noSuchServer(name: string): ReinsError {
  const next = 'An admin registers it with "reins servers add".';
  return new ReinsError('tool', 'server_not_found', `There is no MCP server "${name}".`, next);
}

export function operatorsOwn(name: string): ReinsError {
  const next = `Whoever runs Reins can change it in the home's ${OPERATOR_FILE}.`;
  return new ReinsError('input', 'server_is_program', `The server ${name} is a program on this machine.`, next);
}
