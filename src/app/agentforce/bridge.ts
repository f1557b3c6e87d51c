/** What the two directions share. */
import type { ToolDefinition } from '../../definitions/definition.ts';
import type { SchemaProperty } from '../../tools/invocable/agentforce.ts';
import type { InvocableConfig, InvocableInputRule } from '../../tools/invocable/config.ts';

/** Something that did not cross as it was. */
export interface Remark {
  /** Such as `tool Create_Booking`, or a file. */
  about: string;
  /** A `guard` limited the model on the side that it came from. `omitted` is all of a thing, `changed` a part. */
  type: 'guard' | 'omitted' | 'changed';
  reason: string;
}

export type InvocableTool = ToolDefinition & InvocableConfig & Partial<Record<Target['key'], string>>;

export type Target = (typeof TARGETS)[number];

/** The kinds that both sides can run. `family` is Agentforce's target type too. */
export const TARGETS = [
  { kind: 'apex-class', key: 'class', family: 'apex', noun: 'invocable Apex class' },
  { kind: 'flow', key: 'flow', family: 'flow', noun: 'active autolaunched Flow' },
  { kind: 'prompt-template', key: 'template', family: 'generatePromptResponse', noun: 'prompt template' },
] as const;

/** The limits that a property of a function's schema sets, as Reins writes them. */
export function limitsOf(property: SchemaProperty): InvocableInputRule {
  if (property.const !== undefined) return { value: property.const } as InvocableInputRule;
  const one = (property.items ?? property) as SchemaProperty;
  const limits = {
    enum: one.enum,
    min: one.minimum ?? one.minLength,
    max: one.maximum ?? one.maxLength,
    pattern: one.pattern,
  };
  return Object.fromEntries(Object.entries(limits).filter(([, limit]) => limit !== undefined));
}

/** Salesforce's names ignore letter case. */
export function sameName(one: string, other: string): boolean {
  return one.toLowerCase() === other.toLowerCase();
}

/** Hands out each name once, in any letter case. A name that is taken gets a number. */
export function nameGiver(longest: number, taken: string[] = []): (wanted: string) => string {
  const used = new Set(taken.map((name) => name.toLowerCase()));
  return (wanted) => {
    const cut = (length: number): string => wanted.slice(0, length).replace(/_+$/, '');
    let name = cut(longest);
    for (let count = 2; used.has(name.toLowerCase()); count++) {
      name = `${cut(longest - `_${count}`.length)}_${count}`;
    }
    used.add(name.toLowerCase());
    return name;
  };
}
