import { fromAbsolute } from '@internationalized/date';
import { compoundPart, isCompound } from '../records/present.ts';
import type { Row } from '../records/table.ts';
import type { OrgUser, Value } from '../schema/model.ts';
import type { Call, Expression } from './ast.ts';
import { resolveColumn, type Scope } from './columns.ts';
import { derivedField, isNumeric, type Operand } from './operand.ts';
import { malformed, QueryError } from './query-error.ts';

export const AGGREGATES = new Set(['COUNT', 'COUNT_DISTINCT', 'SUM', 'AVG', 'MIN', 'MAX']);

const DAY = 86_400_000;
const month = (date: Date): number => date.getUTCMonth() + 1;
const quarter = (date: Date): number => Math.ceil(month(date) / 3);
const year = (date: Date): number => date.getUTCFullYear();
const dayInYear = (date: Date): number => Math.floor((date.getTime() - Date.UTC(year(date), 0, 1)) / DAY) + 1;

const DATE_PARTS = new Map<string, (date: Date) => Value>([
  ['CALENDAR_MONTH', month],
  ['CALENDAR_QUARTER', quarter],
  ['CALENDAR_YEAR', year],
  ['FISCAL_MONTH', month],
  ['FISCAL_QUARTER', quarter],
  ['FISCAL_YEAR', year],
  ['DAY_IN_MONTH', (date) => date.getUTCDate()],
  ['DAY_IN_WEEK', (date) => date.getUTCDay() + 1],
  ['DAY_IN_YEAR', dayInYear],
  ['WEEK_IN_MONTH', (date) => Math.ceil(date.getUTCDate() / 7)],
  ['WEEK_IN_YEAR', (date) => Math.ceil(dayInYear(date) / 7)],
  ['DAY_ONLY', (date) => date.toISOString().slice(0, 10)],
  ['HOUR_IN_DAY', (date) => date.getUTCHours()],
]);

/** A field, or a function of one record's fields. */
export function resolveOperand(scope: Scope, expression: Expression): Operand<Row> {
  if (expression.kind === 'field') return resolveColumn(scope, expression);
  const { name, at } = expression;
  const part = DATE_PARTS.get(name);
  if (part) return datePart(scope, expression, part);
  if (name === 'DISTANCE') return distance(scope, expression);
  if (isDisplayFunction(expression))
    return displayed(scope.session.user, expression, resolveOperand(scope, onlyArgument(expression)));
  if (name === 'CONVERTCURRENCY') throw malformed('convertCurrency() needs an org with multiple currencies', at);
  throw malformed(`${name} is not allowed here`, at);
}

export function onlyArgument({ name, args, at }: Call): Expression {
  const [argument] = args;
  if (args.length !== 1 || !argument || argument.kind === 'literal')
    throw malformed(`${name} takes exactly one field`, at);
  return argument;
}

export function isDisplayFunction({ name }: Call): boolean {
  return name === 'TOLABEL' || name === 'FORMAT';
}

/** Applies `toLabel` or `FORMAT`. */
export function displayed<Item>(user: OrgUser, call: Call, { field, read }: Operand<Item>): Operand<Item> {
  const label = (value: string): string => field.picklistValues.find((entry) => entry.value === value)?.label ?? value;
  const show =
    call.name === 'FORMAT'
      ? formatter(user, call, { field, read })
      : (value: Value): string => String(value).split(';').map(label).join(';');
  return {
    field: derivedField(field, field.name, 'string'),
    read: (item) => {
      const value = read(item);
      return value === null ? null : show(value);
    },
  };
}

function formatter<Item>(user: OrgUser, call: Call, { field }: Operand<Item>): (value: Value) => string {
  const locale = user.locale.replace('_', '-');
  if (isNumeric(field)) {
    const format = new Intl.NumberFormat(
      locale,
      field.type === 'currency' ? { style: 'currency', currency: 'USD' } : {},
    );
    return (value) => format.format(Number(value)) + (field.type === 'percent' ? '%' : '');
  }
  if (field.type !== 'date' && field.type !== 'datetime')
    throw malformed(`FORMAT does not apply to ${field.name}`, call.at);
  const clock =
    field.type === 'date'
      ? { timeZone: 'UTC' }
      : ({ timeZone: user.timeZone, hour: 'numeric', minute: '2-digit' } as const);
  const format = new Intl.DateTimeFormat(locale, { year: 'numeric', month: 'numeric', day: 'numeric', ...clock });
  return (value) => format.format(new Date(String(value)));
}

/** Parts of a date-time are taken in UTC, unless its field is wrapped in `convertTimezone`. */
function datePart(scope: Scope, call: Call, part: (date: Date) => Value): Operand<Row> {
  const argument = onlyArgument(call);
  const local = argument.kind === 'call' && argument.name === 'CONVERTTIMEZONE';
  const { field, read } = resolveOperand(scope, local ? onlyArgument(argument) : argument);
  const needsTime = local || call.name === 'DAY_ONLY' || call.name === 'HOUR_IN_DAY';
  if (field.type !== 'datetime' && (needsTime || field.type !== 'date')) {
    throw new QueryError(
      'INVALID_FIELD',
      `field '${field.name}' does not support the date function ${call.name}`,
      call.at,
    );
  }
  return {
    field: derivedField(field, field.name, call.name === 'DAY_ONLY' ? 'date' : 'int'),
    read: (row) => {
      const value = read(row);
      if (value === null) return null;
      const instant = Date.parse(String(value));
      return part(new Date(instant + (local ? fromAbsolute(instant, scope.session.user.timeZone).offset : 0)));
    },
  };
}

/** The great-circle distance. The parser has checked the shape of the arguments. */
function distance(scope: Scope, { args: [from, to, unit], at }: Call): Operand<Row> {
  if (from?.kind !== 'field' || to?.kind !== 'call' || unit?.kind !== 'literal')
    throw malformed('Invalid DISTANCE', at);
  const { field } = resolveColumn(scope, from);
  if (!isCompound(field)) throw new QueryError('INVALID_FIELD', `${field.name} is not a location`, at);
  const coordinates = ['Latitude', 'Longitude'].map((part) =>
    resolveColumn(scope, { ...from, path: [...from.path.slice(0, -1), compoundPart(field, part)] }),
  );
  const radians = (degrees: unknown): number => (Number(degrees) * Math.PI) / 180;
  const [toLatitude = 0, toLongitude = 0] = to.args.map((argument) =>
    radians(argument.kind === 'literal' && argument.text),
  );
  const radius = unit.text.toLowerCase() === 'km' ? 6371 : 3958.76;
  return {
    field: derivedField(field, 'Distance', 'double'),
    read: (row) => {
      const degrees = coordinates.map(({ read }) => read(row));
      if (degrees.includes(null)) return null;
      const [latitude = 0, longitude = 0] = degrees.map(radians);
      const across = Math.cos(latitude) * Math.cos(toLatitude) * Math.sin((longitude - toLongitude) / 2) ** 2;
      return 2 * radius * Math.asin(Math.sqrt(Math.sin((latitude - toLatitude) / 2) ** 2 + across));
    },
  };
}
