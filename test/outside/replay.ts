import { isDeepStrictEqual } from 'node:util';
import { expect } from 'vitest';

const TIME_OF_SAVE = /("SystemModstamp":")\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.000\+0000/g;

/** Plays recorded requests to the practice org, which gives its records other ids than the recorded org did. */
export class Replay {
  #ids = new Map();

  constructor(api) {
    this.api = api;
  }

  /** Creates records that a recording took for granted, with their parents, from a reply that shows them. */
  async assume(records, extra = {}) {
    for (const { attributes, Id: _, ...values } of records) {
      const recordedId = attributes.url.split('/').at(-1);
      if (this.#ids.has(recordedId)) continue;
      for (const [name, parent] of Object.entries(values).filter(([name]) => name === 'Who' || name === 'What')) {
        delete values[name];
        if (!parent) continue;
        await this.assume([parent]);
        values[`${name}Id`] = this.#ids.get(parent.attributes.url.split('/').at(-1));
      }
      this.#ids.set(recordedId, await this.api.create(attributes.type, { ...extra, ...values }));
    }
  }

  /** Sends one recorded request. Returns both replies in a form in which they should be equal. */
  async play({ request, response }) {
    const { method, path, body } = this.#localized(request);
    const actual = await this.api.send(method, path, body ?? undefined);
    const recordedRows = [response.body].flat();
    for (const [index, row] of [actual.body].flat().entries()) {
      if (row?.id && recordedRows[index]?.id && !this.#ids.has(recordedRows[index].id))
        this.#ids.set(recordedRows[index].id, row.id);
    }
    return {
      actual: { status: actual.status, body: comparable(actual.body) },
      recorded: { status: response.status, body: this.expected(response.body) },
    };
  }

  /** Whether a step gets the recorded reply. */
  async matches(step) {
    const { actual, recorded } = await this.play(step);
    return isDeepStrictEqual(actual, recorded);
  }

  async check(step) {
    const { actual, recorded } = await this.play(step);
    // A real org's record counts lag behind its records.
    if (step.request.path.includes('/limits/recordCount')) expect(actual.status, step.file).toBe(recorded.status);
    else expect(actual, step.file).toEqual(recorded);
    return actual;
  }

  /** What the practice org should say in place of a recorded body. */
  expected(body) {
    return comparable(this.#localized(body || null));
  }

  /** Where the version was masked, the 2015 recordings get one of their time. */
  #localized(json) {
    let text = JSON.stringify(json)
      .replaceAll('vxx.0', 'v62.0')
      .replace(/<api_version>|%3Capi_version%3E/g, 'v34.0');
    for (const [recorded, local] of this.#ids)
      text = text.replaceAll(recorded, local).replaceAll(recorded.slice(0, 15), local.slice(0, 15));
    return JSON.parse(text);
  }
}

/** Leaves out what must differ between two orgs: when and by whom a record was saved, and the order of unsorted rows. */
function comparable(body) {
  const text = JSON.stringify(body)
    .replace(TIME_OF_SAVE, '$1')
    .replace(/("LastModifiedById":"005)\w{15}/g, '$1');
  const byUrl = (a, b) => (a.attributes.url < b.attributes.url ? -1 : 1);
  return JSON.parse(text, (key, value) => (key === 'records' ? value.sort(byUrl) : value));
}
