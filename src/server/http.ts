import type { HttpBindings } from '@hono/node-server';
import type { Context } from 'hono';

/** `challenge` gives the `WWW-Authenticate` header of a 401, where a route has its own. */
export type HttpEnv = { Bindings: HttpBindings; Variables: { challenge?: () => string } };
export type Http = Context<HttpEnv>;
