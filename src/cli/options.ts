import { ReinsError } from '../core/errors.ts';

export function invalidUsage(message: string, next?: string): ReinsError {
  return new ReinsError('input', 'invalid_usage', message, next);
}

export function wholeNumber(flag: string, text: string | undefined, min: number, max: number): number | undefined {
  if (text === undefined) return undefined;
  if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
  throw invalidUsage(`${flag} cannot be "${text}".`, `Give a whole number from ${min} to ${max}.`);
}

export function oneOf<Choice extends string>(name: string, text: string, choices: readonly Choice[]): Choice {
  const choice = choices.find((candidate) => candidate === text);
  if (choice) return choice;
  throw invalidUsage(`${name} cannot be "${text}".`, `Give one of: ${choices.join(', ')}.`);
}
