import { cp, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { applyDefinitions } from '../../definitions/apply.ts';
import type { Catalog } from '../../definitions/catalog.ts';
import type { Finding } from '../../definitions/findings.ts';
import { loadCatalog } from '../../definitions/load-catalog.ts';
import type { Source } from '../../definitions/read-yaml.ts';
import { Gate } from '../../gate/gate.ts';
import { connect } from '../../salesforce/connection.ts';
import type { OrgConnection } from '../../salesforce/org.ts';
import { openStore, type Store } from '../../store/store.ts';
import { CASE_USERS, type Case } from './case.ts';

/** As much of a practice org as cases need. */
export interface CaseOrg {
  url: string;
  users: Record<Case['user'], { id: string; token: string }>;
  /** Ids, by the names that the project's data files give to records. */
  references: ReadonlyMap<string, string>;
  close(): Promise<void>;
}

/** An org and a home for one run of one case. */
export interface Stage {
  org: CaseOrg;
  store: Store;
  gate: Gate;
  /** For setting records up and looking at them afterwards, past the gate. */
  admin: OrgConnection;
}

/** Makes stages in a temporary folder. It reads no setting, so it cannot reach anyone's real home or org. */
export class Stages {
  readonly #folder: string;
  readonly #startOrg: () => Promise<CaseOrg>;

  private constructor(folder: string, startOrg: () => Promise<CaseOrg>) {
    this.#folder = folder;
    this.#startOrg = startOrg;
  }

  static async open(startOrg: () => Promise<CaseOrg>): Promise<Stages> {
    return new Stages(await mkdtemp(join(tmpdir(), 'reins-test-')), startOrg);
  }

  /** Saves the definitions in the home that every stage is a copy of. `drafts` says why any of them is withheld. */
  define(definitions: Source[]): Promise<{ drafts: Finding[]; agents: Catalog['agents'] }> {
    return this.#at(join(this.#folder, 'template'), async ({ store, admin }) => {
      const { drafts } = await applyDefinitions(store, admin.reader(), definitions);
      return { drafts, agents: (await loadCatalog(store)).agents };
    });
  }

  async onFresh<T>(work: (stage: Stage) => Promise<T>): Promise<T> {
    const home = join(this.#folder, 'case');
    await cp(join(this.#folder, 'template'), home, { recursive: true });
    try {
      return await this.#at(home, work);
    } finally {
      await rm(home, { recursive: true });
    }
  }

  close(): Promise<void> {
    return rm(this.#folder, { recursive: true, force: true });
  }

  async #at<T>(home: string, work: (stage: Stage) => Promise<T>): Promise<T> {
    const org = await this.#startOrg();
    try {
      const as = (name: Case['user']): OrgConnection =>
        connect({ url: org.url, tokens: { current: async () => org.users[name].token } });
      const admin = as('admin');
      const byId = new Map(CASE_USERS.map((name) => [org.users[name].id, name === 'admin' ? admin : as(name)]));
      const store = await openStore({ home });
      const gate = new Gate({ store, connections: async (id) => byId.get(id) as OrgConnection });
      return await work({ org, store, gate, admin }).finally(async () => {
        await gate.close();
        await store.close();
      });
    } finally {
      await org.close();
    }
  }
}
