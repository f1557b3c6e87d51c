// Loaded into the real binary with --import. It counts the steps at which a write can be cut short: before and after
// each database commit, and at each stage of a request that writes. At step KILL_AT the process dies of SIGKILL.
import { subscribe } from 'node:diagnostics_channel';
import { writeSync } from 'node:fs';
import { DatabaseSync } from '@photostructure/sqlite';
import pg from 'pg';

let steps = 0;

function step(name) {
  if (++steps !== Number(process.env.KILL_AT)) return;
  writeSync(2, name);
  process.kill(process.pid, 'SIGKILL');
}

// The native methods are read-only, so connections get a prototype in front of them.
DatabaseSync.prototype = {
  __proto__: DatabaseSync.prototype,
  exec(sql) {
    if (sql === 'commit') step('before a commit');
    super.exec(sql);
    if (sql === 'commit') step('after a commit');
  },
};

const { query } = pg.Client.prototype;
pg.Client.prototype.query = function (sql, ...rest) {
  if (sql !== 'commit') return query.call(this, sql, ...rest);
  step('before a commit');
  return query.call(this, sql, ...rest).finally(() => step('after a commit'));
};

const STAGES = { create: 'before the request', bodySent: 'after the request', headers: 'as the reply arrives' };
for (const [stage, name] of Object.entries(STAGES)) {
  subscribe(`undici:request:${stage}`, ({ request }) => request.method !== 'GET' && step(name));
}
