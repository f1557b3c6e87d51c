// Runs the official conformance suite against Reins as a server, as a client and as an authorization server.
// `node conformance.js server` runs one role. A failure, or an expected failure that no longer fails, exits with 1.
import { authorization } from './as-authorization.js';
import { client } from './as-client.js';
import { server } from './as-server.js';

const ROLES = { server, client, authorization };

for (const role of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(ROLES)) {
  for await (const { title, code, stdout, stderr } of ROLES[role]()) {
    console.log(`${code === 0 ? 'ok' : 'FAILED'}: ${title}`);
    if (code !== 0 || process.env.VERBOSE) console.log(stdout, stderr);
    if (code !== 0) process.exitCode = 1;
  }
}
