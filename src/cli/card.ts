import type { Card, CardChange, CardField } from '../core/card.ts';
import type { Value } from '../core/json.ts';
import { inEnglish } from '../core/phrase.ts';
import { lines, styled, type Text } from './text.ts';

const ENVIRONMENTS: Record<Card['org']['environment'], Text> = {
  practice: styled('dim', '(practice org)'),
  sandbox: styled('cyan', '(sandbox)'),
  production: styled(['bgRed', 'whiteBright', 'bold'], ' PRODUCTION '),
};

/** A card in a frame. Every line of data starts inside the frame, so that it cannot pose as the card's own words. */
export function cardText(card: Card): Text {
  const edge = (mark: string): Text => styled(card.org.environment === 'production' ? 'red' : 'yellow', mark);
  const sections = [
    heading(card),
    ...card.changes.map(change),
    remainder(card),
    card.rejected.map(({ line, reason }) => [
      styled('red', card.undoes ? 'Left alone: ' : `Line ${line} is left out: `),
      oneLine(reason),
    ]),
    card.details.flatMap(({ label, value }) => detail(inEnglish(label), value)),
    warnings(card),
  ].filter((section) => section.length > 0);
  return lines([
    [edge('╭─ '), styled('bold', oneLine(inEnglish(card.title)))],
    ...sections.flatMap((section) => [...section.map((row) => [edge('│  '), row]), edge('│')]),
    [edge('╰─ '), styled('dim', `Expires ${localTime(card.expiresAt)}`)],
  ]);
}

/** As 2027-01-31 14:05, in this machine's time zone. */
export function localTime(time: string | number): string {
  const date = new Date(time);
  const shifted = new Date(date.getTime() - date.getTimezoneOffset() * 60_000);
  return shifted.toISOString().slice(0, 16).replace('T', ' ');
}

function heading({ org, actor, effects, counts, undoes }: Card): Text[] {
  const counted = Object.entries(counts).filter(([, count]) => count > 0);
  const total = counted.reduce((sum, [, count]) => sum + count, 0);
  const worded = (what: string): string => {
    if (undoes && what === 'rejected') return 'left alone';
    return /ed$/.test(what) ? what : `to ${what}`;
  };
  const summary = counted.map(([what, count]) => `${count} ${worded(what)}`).join(', ');
  const row = (label: string, text: Text): Text => [styled('dim', label.padEnd(9)), text];
  return [
    row('Org', [oneLine(org.name), ' ', ENVIRONMENTS[org.environment]]),
    row('As', [oneLine(actor.name), styled('dim', ` (${oneLine(actor.username)})`)]),
    ...(effects.some((effect) => effect !== 'write') ? [row('Effects', styled('yellow', effects.join(', ')))] : []),
    ...(total > 1 ? [row('Records', summary)] : []),
  ];
}

function change({ operation, objectLabel, name, id, line, fields }: CardChange): Text[] {
  const verb = operation.charAt(0).toUpperCase() + operation.slice(1);
  const where = [id, line === undefined ? undefined : `line ${line}`].filter(Boolean).join(', ');
  const width = Math.max(0, ...fields.map(({ label }) => label.length));
  return [
    [
      styled(operation === 'delete' ? ['red', 'bold'] : 'bold', oneLine(`${verb} ${objectLabel} ${name ?? ''}`).trim()),
      styled('dim', where && `  ${oneLine(where)}`),
    ],
    ...fields.map((field) => ['  ', oneLine(field.label).padEnd(width), '  ', values(field)]),
  ];
}

function values(field: CardField): Text {
  const before = field.old === undefined ? undefined : styled('red', value(field.old, field.oldName));
  const after = field.new === undefined ? undefined : styled('green', value(field.new, field.newName));
  return before && after ? [before, ' → ', after] : (before ?? after ?? '');
}

/** Text is quoted whenever it could be taken for something else: for no value, or for an old and a new one. */
function value(data: Value, name: string | undefined): string {
  if (data === null) return '(empty)';
  const ambiguous = typeof data === 'string' && /^$|^[\s("]|\s$|[\n\t→]/.test(data);
  const shown = ambiguous ? JSON.stringify(data) : String(data);
  return name ? `${oneLine(name)} (${shown})` : shown;
}

function remainder({ counts, changes }: Card): Text[] {
  const { unchanged: _unchanged, rejected: _rejected, ...sent } = counts;
  const hidden = Object.values(sent).reduce((sum, count) => sum + count, 0) - changes.length;
  return hidden > 0 ? [styled('dim', `… and ${hidden} more`)] : [];
}

function detail(label: string, text: string): Text[] {
  const name = styled('dim', `${oneLine(label)}: `);
  const rows = text.split(/\r?\n/);
  return rows.length === 1 ? [[name, text]] : [name, ...rows.map((row) => [styled('dim', '  > '), row])];
}

function warnings({ notes, repeatOf }: Card): Text[] {
  const repeat = repeatOf ? [`This is a repeat: call ${repeatOf.id} did the same on ${localTime(repeatOf.at)}.`] : [];
  return [...repeat, ...notes.map(inEnglish)].map((note) => styled('yellow', `! ${oneLine(note)}`));
}

function oneLine(text: string): string {
  return text.replace(/\r?\n/g, '\\n');
}
