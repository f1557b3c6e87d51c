import type { z } from 'zod';
import type { Json, JsonObject } from '../../core/json.ts';
import { MAX_NAME_LENGTH } from '../../definitions/definition.ts';
import type { FileSource } from '../../files/source.ts';
import type { InputSchema } from '../../tools/kind.ts';

export const GENERATED_KINDS = ['soql-template', 'apex-class', 'file-mapping'] as const;

/** What an admin gives the generator. Each kind reads the parts that mean something to it. */
export interface Brief {
  kind: (typeof GENERATED_KINDS)[number];
  description?: string | undefined;
  query?: string | undefined;
  object?: string | undefined;
  class?: string | undefined;
  file?: FileSource | undefined;
}

export interface ApexParts {
  inputSchema: InputSchema;
  /** The request that the class would get, with made-up values. */
  receives: Json;
  /** The skeleton and its metadata. There are none for a class that is in the org already. */
  files: { name: string; text: string }[];
}

/** A tool, and what comes with it. */
export interface Sketch {
  definition: JsonObject;
  /** The sample's columns that go to no field. */
  unmapped?: string[] | undefined;
  apex?: ApexParts | undefined;
}

/** How one kind is generated from one brief. Each method may refuse with a `ReinsError`. */
export interface Recipe<Answer = unknown> {
  /** All that follows from the brief and the org, without a model. */
  derive(): Promise<Sketch>;
  /** What the model is asked to do. */
  task: string;
  /** What it is told, besides the admin's description. */
  facts: string[];
  /** The objects whose fields it needs. When absent, it is asked to choose them first. */
  objects: string[] | undefined;
  /** How many of the sample's rows are among the facts. */
  rowsSent: number;
  answer: z.ZodType<Answer>;
  sketch(answer: Answer): Promise<Sketch>;
}

/** `AccountId` or `Serial_Number__c` as a name for a tool or a placeholder. */
export function snakeCase(name: string): string {
  return name
    .replace(/__[cr]\b/g, '')
    .replace(/([a-z\d])([A-Z])/g, '$1_$2')
    .replace(/[^A-Za-z\d]+/g, '_')
    .toLowerCase()
    .slice(0, MAX_NAME_LENGTH);
}
