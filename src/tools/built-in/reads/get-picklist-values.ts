import { ReinsError } from '../../../core/errors.ts';
import { suggest } from '../../../core/nearest.ts';
import { fieldOf, findField } from '../../../salesforce/fields.ts';
import { shortId } from '../../../salesforce/ids.ts';
import { type FieldDescribe, type ObjectDescribe, OrgError, type OrgReader } from '../../../salesforce/org.ts';
import { row } from '../../results/cells.ts';
import { CURSOR_INPUT, listingOf, paged } from '../../results/pages.ts';
import type { Line } from '../../results/table.ts';
import { NO_RECORDS, readTool, TEXT } from './read-tool.ts';

type RecordType = ObjectDescribe['recordTypeInfos'][number];

interface Choice {
  value: string;
  label: string;
  isDefault: boolean;
  /** The controlling field's values under which it can be chosen. */
  validFor: string[];
}

interface UiPicklist {
  controllerValues: Record<string, number>;
  defaultValue: { value: string } | null;
  values: { value: string; label: string; validFor: number[] }[];
}

const PAGE_VALUES = 1000;

export const getPicklistValues = readTool<{ object: string; field: string; record_type?: string }>({
  name: 'get_picklist_values',
  description:
    "List a picklist's valid values for a record type (default: the user's), and which controlling values allow each. Use before setting one. Does not count their use.",
  required: { object: TEXT, field: TEXT },
  optional: { record_type: TEXT, ...CURSOR_INPUT },
  reach: NO_RECORDS,
  run: (args, context) =>
    paged(args, context, async () => {
      const object = await context.org.describe(args.object);
      const field = picklistOf(object, args.field);
      const controller = field.controllerName ? findField(object, field.controllerName) : undefined;
      const type = recordTypeOf(object, args.record_type);
      const narrowed = type && (await choicesForType(context.org, object, field, type));
      const choices = narrowed ?? allChoices(field, controller);

      const notes = choices.filter(({ isDefault }) => isDefault).map(({ value }) => `Default: ${row([value])}.`);
      if (narrowed) notes.push(`Record type: ${type?.developerName}.`);
      else if (type)
        notes.push('These are the values of all record types: Salesforce does not tell them apart for this object.');
      if (field.type === 'multipicklist') notes.push('Join several with semicolons.');
      const labelled = choices.some(({ value, label }) => value !== label);
      const columns = (value: string, label: string, when: string): string =>
        row([value, ...(labelled ? [label] : []), ...(controller ? [when] : [])]);
      const lines = choices.map(({ value, label, validFor }): Line => [columns(value, label, validFor.join(';')), 0]);
      return listingOf('value', columns(field.name, 'label', `when ${controller?.name} is`), lines, PAGE_VALUES, notes);
    }),
});

function picklistOf(object: ObjectDescribe, name: string): FieldDescribe {
  const isPicklist = ({ type }: FieldDescribe): boolean => type.endsWith('picklist') || type === 'combobox';
  const field = fieldOf(object, name);
  if (isPicklist(field)) return field;
  const names = object.fields.filter(isPicklist).map((each) => each.name);
  const next = suggest(name, names, `The picklists of ${object.name} are: ${names.slice(0, 30).join(', ') || 'none'}.`);
  throw new ReinsError('input', 'not_a_picklist', `${object.name}.${field.name} is no picklist.`, next);
}

/** Undefined for the master record type, which has every value. */
function recordTypeOf(
  { name: object, recordTypeInfos }: ObjectDescribe,
  wanted: string | undefined,
): RecordType | undefined {
  const isWanted = (type: RecordType): boolean =>
    wanted
      ? shortId(wanted) === shortId(type.recordTypeId) ||
        [type.developerName, type.name].some((name) => name?.toLowerCase() === wanted.toLowerCase())
      : type.defaultRecordTypeMapping;
  const type = recordTypeInfos.find(isWanted);
  if (type || !wanted) return type?.master ? undefined : type;
  const names = recordTypeInfos.filter(({ master }) => !master).map(({ developerName }) => developerName);
  const next = suggest(wanted, names, names.length > 0 ? `Use one of ${names.join(', ')}.` : 'Leave record_type out.');
  throw new ReinsError('input', 'unknown_record_type', `${object} has no record type ${wanted.slice(0, 100)}.`, next);
}

/** Only UI API knows a record type's values, and it does not serve every object: not Task and Event, for instance. */
async function choicesForType(
  org: OrgReader,
  object: ObjectDescribe,
  field: FieldDescribe,
  type: RecordType,
): Promise<Choice[] | undefined> {
  try {
    const path = `/ui-api/object-info/${object.name}/picklist-values/${type.recordTypeId}/${field.name}`;
    const { controllerValues, defaultValue, values } = await org.get<UiPicklist>(path);
    const controlling = Object.entries(controllerValues);
    return values.map(({ value, label, validFor }) => ({
      value,
      label,
      isDefault: value === defaultValue?.value,
      validFor: controlling.filter(([, index]) => validFor.includes(index)).map(([name]) => name),
    }));
  } catch (error) {
    if (error instanceof OrgError && (error.status === 400 || error.status === 404)) return undefined;
    throw error;
  }
}

/** A describe's `validFor` is a bitmap over the controlling field's values, high bit first. */
function allChoices(field: FieldDescribe, controller: FieldDescribe | undefined): Choice[] {
  const controlling =
    controller?.type === 'boolean' ? ['false', 'true'] : (controller?.picklistValues ?? []).map(({ value }) => value);
  return field.picklistValues
    .filter(({ active }) => active)
    .map(({ value, label, defaultValue, validFor }) => {
      const bits = Buffer.from(validFor ?? '', 'base64');
      const allowed = controlling.filter((_, index) => (bits[index >> 3] ?? 0) & (0x80 >> (index & 7)));
      return { value, label: label ?? value, isDefault: defaultValue, validFor: allowed };
    });
}
