import { ReinsError } from '../core/errors.ts';
import { newId } from '../core/ids.ts';
import type { JsonObject } from '../core/json.ts';
import { API_ROOT } from '../salesforce/api.ts';
import type { OrgConnection, OrgUser, WriteReply, WriteRequest } from '../salesforce/org.ts';
import { quote } from '../salesforce/soql/literals.ts';
import type { Store } from '../store/store.ts';
import { stoppedBy } from './stops.ts';

export interface ScratchUpdate {
  id: string;
  fields: JsonObject;
  headers?: Record<string, string>;
}

/**
 * The one way to change records without a plan, for probing how an org behaves. It works only for an admin, outside
 * production and while nothing is stopped. It touches only accounts that it made, and audits each request first.
 */
export class ScratchRecords {
  /** A SOQL condition that finds this run's accounts, even one whose creation got no answer. */
  readonly condition: string;
  readonly #store: Store;
  readonly #connection: OrgConnection;
  readonly #user: OrgUser;
  readonly #prefix = `Reins contract check ${newId()}`;
  #made = 0;

  constructor(store: Store, connection: OrgConnection, user: OrgUser) {
    if (user.org.environment === 'production' || !user.admin) {
      throw new ReinsError(
        'policy',
        'sandbox_admin_only',
        'The contract check writes records, so it runs only for an admin, in a sandbox or the practice org.',
        'Sign in to a sandbox as an admin, with --profile sandbox.',
      );
    }
    this.#store = store;
    this.#connection = connection;
    this.#user = user;
    this.condition = `Name LIKE ${quote(`${this.#prefix} %`)} AND CreatedById = ${quote(user.id)}`;
  }

  create(fields: JsonObject = {}): Promise<WriteReply> {
    return this.#send({ method: 'POST', path: '/sobjects/Account', body: { ...fields, Name: this.#newName() } });
  }

  /** Sends one request to the UI API twice, under the same idempotency key. */
  async createTwice(key: string): Promise<WriteReply[]> {
    const body = { apiName: 'Account', fields: { Name: this.#newName() } };
    const request = { method: 'POST', path: '/ui-api/records', headers: { 'Idempotency-Key': key }, body } as const;
    return [await this.#send(request), await this.#send(request)];
  }

  /** One all-or-none Composite request. */
  async update(updates: ScratchUpdate[]): Promise<WriteReply> {
    const own = await this.#ids();
    if (!updates.every(({ id, fields }) => own.includes(id) && !('Name' in fields))) {
      throw new Error('Only scratch records may be changed, and they must keep their names.');
    }
    const compositeRequest = updates.map(({ id, fields, headers }, index) => ({
      method: 'PATCH',
      url: `${API_ROOT}/sobjects/Account/${id}`,
      referenceId: `row${index}`,
      httpHeaders: headers,
      body: fields,
    }));
    return this.#send({
      method: 'POST',
      path: '/composite',
      body: { allOrNone: true, collateSubrequests: false, compositeRequest },
    });
  }

  /** Asks for a Chatter post with no text and no subject, which cannot succeed. */
  failAction(): Promise<WriteReply> {
    return this.#send({ method: 'POST', path: '/actions/standard/chatterPost', body: { inputs: [{}] } });
  }

  /** Deletes this run's accounts, even during a stop, and gives the ids of any that remain. */
  async cleanUp(): Promise<string[]> {
    const ids = await this.#ids();
    if (ids.length > 0) await this.#send({ method: 'DELETE', path: `/composite/sobjects?ids=${ids.join()}` });
    return this.#ids();
  }

  #newName(): string {
    return `${this.#prefix} ${++this.#made}`;
  }

  async #ids(): Promise<string[]> {
    const { records } = await this.#connection.reader().query(`SELECT Id FROM Account WHERE ${this.condition}`);
    return records.map(({ Id }) => String(Id));
  }

  async #send(request: WriteRequest): Promise<WriteReply> {
    const userId = this.#user.id;
    await this.#store.commit(async (tx) => {
      const stops = await tx.db.selectFrom('stops').selectAll().execute();
      const stopped = request.method !== 'DELETE' && stoppedBy(stops, { userId, agent: '' });
      if (stopped) throw ReinsError.from(stopped);
      tx.audit({ type: 'contract.sent', userId, payload: request });
    });
    const reply = await this.#connection.send(request);
    await this.#store.commit((tx) => tx.audit({ type: 'contract.answered', userId, payload: reply }));
    return reply;
  }
}
