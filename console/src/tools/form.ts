import type { ToolDefinition } from '../../../src/definitions/definition.ts';
import type { FileMappingConfig } from '../../../src/tools/file-mapping/config.ts';
import type { InvocableConfig, InvocableInputRule } from '../../../src/tools/invocable/config.ts';
import type { McpConfig } from '../../../src/tools/mcp/kind.ts';
import type { RecordActionConfig } from '../../../src/tools/record-action/config.ts';
import type { TemplateConfig } from '../../../src/tools/soql-template/config.ts';

type Loose<T> = { [Key in keyof T]?: T[Key] | undefined };

export type Rule = InvocableInputRule & NonNullable<TemplateConfig['inputs']>[string];

/** A definition while it is being written: any key of any kind, or none. Keys that no control shows are kept. */
export type ToolForm = Pick<ToolDefinition, 'kind'> &
  Loose<
    ToolDefinition &
      Omit<TemplateConfig, 'inputs'> &
      Omit<InvocableConfig, 'inputs'> &
      Omit<FileMappingConfig, 'operation'> &
      Omit<RecordActionConfig, 'operation'> &
      McpConfig & {
        operation: string;
        inputs: Record<string, Rule>;
        class: string;
        flow: string;
        template: string;
      }
  >;

export interface FormProps {
  form: ToolForm;
  /** A key set to undefined is removed. */
  change(patch: Loose<ToolForm>): void;
}

export function merged<T extends object>(value: T, patch: Loose<T>): T {
  return Object.fromEntries(Object.entries({ ...value, ...patch }).filter(([, each]) => each !== undefined)) as T;
}

/** A definition leaves out what is empty. */
export function unlessEmpty<T extends object>(value: T): T | undefined {
  return Object.keys(value).length > 0 ? value : undefined;
}

/** A number input holds text while it is empty or half typed. */
export function numberIn(value: number | string): number | undefined {
  return value === '' || Number.isNaN(Number(value)) ? undefined : Number(value);
}
