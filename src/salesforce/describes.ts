import { type Clock, HOUR, MINUTE } from '../core/clock.ts';
import { suggest } from '../core/nearest.ts';
import { Cached } from './cache.ts';
import { jsonOf, type OrgClient } from './client.ts';
import { type ObjectDescribe, type ObjectSummary, OrgError, type RequestObserver } from './org.ts';

/** An old describe cannot widen access: Salesforce checks each request by itself. */
const LIFETIME = { freshMs: 5 * MINUTE, usableMs: HOUR };

/** A change of permissions may not count as a modification, so "not modified" is believed only for this long. */
const CONDITIONAL_MS = 15 * MINUTE;

const API_NAME = /^[a-z]\w{0,199}$/i;

interface Version<T> {
  body: T;
  fetchedAt: number;
  /** By the org's clock. */
  date: string | undefined;
}

/** The objects and fields that one user can see. */
export class Describes {
  private readonly client: OrgClient;
  private readonly clock: Clock;
  private readonly all: Cached<Version<{ sobjects: ObjectSummary[] }>>;
  private readonly byName = new Map<string, Cached<Version<ObjectDescribe>>>();

  constructor(client: OrgClient, clock: Clock) {
    this.client = client;
    this.clock = clock;
    this.all = this.cached('/sobjects');
  }

  async list(observe?: RequestObserver): Promise<ObjectSummary[]> {
    return (await this.all.get(observe)).body.sobjects;
  }

  async describe(object: string, observe?: RequestObserver): Promise<ObjectDescribe> {
    if (!API_NAME.test(object)) throw await this.unknownObject(object, observe);
    const key = object.toLowerCase();
    const entry = this.byName.get(key) ?? this.cached(`/sobjects/${object}/describe`);
    this.byName.set(key, entry);
    try {
      return (await entry.get(observe)).body;
    } catch (error) {
      this.byName.delete(key);
      throw error instanceof OrgError && error.status === 404 ? await this.unknownObject(object, observe) : error;
    }
  }

  private async unknownObject(object: string, observe?: RequestObserver): Promise<OrgError> {
    const names = (await this.list(observe)).map(({ name }) => name);
    const message = `There is no object ${object.slice(0, 100)}, or this user cannot see it.`;
    return new OrgError(404, 'unknown_object', message, suggest(object, names, "Use the object's API name."));
  }

  private cached<T>(path: string): Cached<Version<T>> {
    return new Cached<Version<T>>(LIFETIME, this.clock, async (previous, observe) => {
      const since = previous && this.clock() - previous.fetchedAt < CONDITIONAL_MS ? previous.date : undefined;
      const reply = await this.client.readReply(
        { path, headers: since ? { 'if-modified-since': since } : {} },
        observe,
      );
      if (reply.status === 304 && previous) return previous;
      return { body: jsonOf<T>(reply), fetchedAt: this.clock(), date: reply.headers.date?.toString() };
    });
  }
}
