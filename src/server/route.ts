import type { z } from '@hono/zod-openapi';
import type { Access, Caller } from './auth/access.ts';
import type { Http } from './http.ts';
import type { Services } from './services.ts';

/** A reply that is not JSON, for which the handler returns a `Response`. */
interface RawReply {
  status?: 200 | 302 | 303;
  mediaType?: string;
  description: string;
  /** What each server-sent event holds. */
  events?: z.ZodType;
}

/** All that is declared about a route. The checks on a request, its types and the OpenAPI document come from this. */
export interface Declaration {
  method: 'get' | 'post' | 'put' | 'delete';
  /** With parameters in braces: `/api/calls/{id}`. Only paths under `/api/` are in the OpenAPI document. */
  path: string;
  summary: string;
  access: Access;
  /** Lets other sites' pages call it. Only for a route that heeds no cookie. */
  crossOrigin?: true;
  params?: z.ZodObject;
  query?: z.ZodObject;
  /** By their names in lower case. */
  headers?: z.ZodObject;
  /** JSON of this shape or, for `stream`, bytes of any length that the handler reads and limits itself. */
  body?: z.ZodType | 'stream';
  reply: z.ZodType | RawReply;
}

type Parsed<D, Part extends string> = D extends Record<Part, infer S extends z.ZodType> ? z.output<S> : undefined;

export interface RouteRequest<D> {
  c: Http;
  caller: D extends { access: 'anyone' } ? undefined : Caller;
  params: Parsed<D, 'params'>;
  query: Parsed<D, 'query'>;
  headers: Parsed<D, 'headers'>;
  body: Parsed<D, 'body'>;
}

export type Reply<D> = D extends { reply: infer S extends z.ZodType } ? z.output<S> : Response;

export interface Route<D extends Declaration = Declaration> {
  declared: D;
  handle(request: never, services: Services): unknown;
}

/** `handle` runs once the caller is admitted and the request is valid. It refuses by throwing a `ReinsError`. */
export function route<const D extends Declaration>(
  declared: D,
  handle: (request: RouteRequest<D>, services: Services) => NoInfer<Reply<D>> | Promise<NoInfer<Reply<D>>>,
): Route<D> {
  return { declared, handle };
}
