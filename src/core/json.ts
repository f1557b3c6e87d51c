import { hash } from 'node:crypto';
import { stringify } from 'safe-stable-stringify';

export type Json = string | number | boolean | null | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json };

/** A field's value as Salesforce's JSON carries it. */
export type Value = string | number | boolean | null;
export type Values = Record<string, Value>;

export function sha256(text: string | Uint8Array): string {
  return hash('sha256', text, 'base64url');
}

/** Equal for equal data whatever its key order. Hashing JSON, not joined strings, keeps fields from colliding. */
export function digestOf(value: object, encoding: 'base64url' | 'hex' = 'base64url'): string {
  return hash('sha256', stringify(value) ?? '', encoding);
}

export function exceedsNesting(value: unknown, levels: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return levels === 0 || Object.values(value).some((item) => exceedsNesting(item, levels - 1));
}

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
