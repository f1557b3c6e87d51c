import type { z } from '@hono/zod-openapi';
import type { Hono } from 'hono';
import type { Reply } from './route.ts';
import type { ROUTES } from './routes/list.ts';
import type { failureSchema } from './schemas/common.ts';
import type { chatEventSchema } from './schemas/conversations.ts';

// For clients, which import these as types only: `hc<Api>('/')` from hono/client is then checked against the routes.

type Routes = typeof ROUTES;
type Declared = Routes[keyof Routes]['declared'];

/** What a route answers, by its name in the list: `ReplyOf<'getCall'>`. */
export type ReplyOf<Name extends keyof Routes> = Reply<Routes[Name]['declared']>;
/** The body of every reply that is not `ok`. */
export type Failure = z.output<typeof failureSchema>;
/** The data of one server-sent event of a chat. */
export type ChatEvent = z.output<typeof chatEventSchema>;

type HonoPath<Path> = Path extends `${infer Before}{${infer Name}}${infer After}`
  ? `${Before}:${Name}${HonoPath<After>}`
  : Path;

type Input<D> = (D extends { params: infer S } ? { param: z.output<S> } : object) &
  (D extends { query: infer S } ? { query: { [Key in keyof z.input<S>]: string } } : unknown) &
  (D extends { body: infer S extends z.ZodType } ? { json: z.input<S> } : unknown);

type Endpoint<D> = {
  input: Input<D>;
  output: Reply<D> extends Response ? unknown : Reply<D>;
  outputFormat: Reply<D> extends Response ? string : 'json';
  status: 200;
};

type Schema = {
  [Path in Declared['path'] as HonoPath<Path>]: {
    [D in Extract<Declared, { path: Path }> as `$${D['method']}`]: Endpoint<D>;
  };
};

export type Api = Hono<object, Schema>;
