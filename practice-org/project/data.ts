/** The data plan: the files of `sf data import tree`, and CSV files, which are far shorter to write by hand. */
import path from 'node:path';
import { z } from 'zod';
import { isNumeric } from '../formulas/criteria.ts';
import type { Field, SObject, Value, Values } from '../schema/model.ts';
import type { Project } from './project.ts';
import { ProjectError, reasonOf } from './source.ts';

const planSchema = z.array(z.object({ sobject: z.string(), files: z.array(z.string()) }));
const treeSchema = z.object({
  records: z.array(z.looseObject({ attributes: z.object({ type: z.string(), referenceId: z.string() }).partial() })),
});

/** A record as its file has it. Its cells are read once every record has an id, so references may point ahead. */
interface Entry {
  file: string;
  /** How to find it in the file. */
  place: string;
  object: SObject;
  cells: Record<string, unknown>;
  values: Values;
}

const DAY_MS = 86_400_000;
const RELATIVE_DAY = /^\{\{today([+-]\d+)?\}\}(?: (\d\d:\d\d))?$/;

export async function loadData(project: Project, chosenPlan: string | undefined): Promise<void> {
  const { source } = project;
  const plans = chosenPlan ? [chosenPlan] : source.list('data').filter((file) => /plan[^/]*\.json$/i.test(file));
  const entries: Entry[][] = [];
  for (const plan of plans) {
    for (const { sobject, files } of source.json(plan, planSchema)) {
      const object = project.objects.get(sobject.toLowerCase());
      for (const name of files) {
        const file = path.isAbsolute(name) ? name : path.posix.join(path.posix.dirname(plan), name);
        if (!object) source.skip(file, `the practice org has no object ${sobject}`);
        else if (/\.csv$/i.test(file)) entries.push(await readCsv(project, file, object));
        else entries.push(source.read(file, (text) => readTree(project, file, object, JSON.parse(text))));
      }
    }
  }
  for (const entry of entries.flat()) {
    try {
      fill(project, entry);
    } catch (cause) {
      throw new ProjectError(entry.file, `${entry.place}: ${reasonOf(cause)}`);
    }
  }
}

function register(project: Project, entry: Omit<Entry, 'values'>, reference?: string, given: Values = {}): Entry {
  if (reference && project.references.has(reference)) throw new Error(`the name ${reference} is used twice`);
  return { ...entry, values: project.seed(entry.object.name, given, reference) };
}

async function readCsv(project: Project, file: string, object: SObject): Promise<Entry[]> {
  const { default: Papa } = await import('papaparse');
  return project.source.read(file, (text) => {
    const { data, errors } = Papa.parse<Record<string, string>>(text, {
      header: true,
      skipEmptyLines: 'greedy',
      transformHeader: (header) => header.trim().replace(/^ref$/i, 'ref'),
    });
    const fault = errors.find(({ type }) => type !== 'Delimiter');
    if (fault) throw new Error(`row ${(fault.row ?? 0) + 1}: ${fault.message}`);
    return data.map(({ ref, ...cells }, index) =>
      register(project, { file, place: `row ${index + 1}`, object, cells }, ref),
    );
  });
}

function readTree(project: Project, file: string, object: SObject, tree: unknown, parent: Values = {}): Entry[] {
  return treeSchema.parse(tree).records.flatMap(({ attributes: { referenceId }, ...all }, index) => {
    const nested = Object.entries(all).filter(([, cell]) => cell instanceof Object && 'records' in cell);
    const cells = Object.fromEntries(Object.entries(all).filter(([name]) => !nested.some(([each]) => each === name)));
    const place = `record ${referenceId ?? index + 1}`;
    const entry = register(project, { file, place, object, cells }, referenceId, parent);
    const children = nested.flatMap(([name, subtree]) => {
      const link = object.children.find((child) => child.name?.toLowerCase() === name.toLowerCase());
      if (!link) project.source.skip(file, `the practice org has no relationship ${object.name}.${name}`);
      if (!link) return [];
      return readTree(project, file, project.object(link.childObject), subtree, {
        [link.field.name]: entry.values.Id ?? null,
      });
    });
    return [entry, ...children];
  });
}

function fill(project: Project, { file, object, cells, values }: Entry): void {
  for (const [name, cell] of Object.entries(cells)) {
    const field = object.fields.get(name.toLowerCase());
    const recordType = name === 'RecordType' && z.object({ DeveloperName: z.string() }).safeParse(cell).data;
    if (recordType) values.RecordTypeId = referenceTo(project, `${object.name}.${recordType.DeveloperName}`);
    else if (!field) project.source.skip(file, `the practice org has no field ${object.name}.${name}`);
    else if (field.type === 'id' || field.formula || field.rollUp)
      project.source.skip(file, `${field.name} is computed`);
    else if (cell !== null && cell !== '') values[field.name] = toValue(project, field, cell);
  }
  for (const field of object.fields.values()) {
    if (field.createable && !field.nillable && !field.defaultedOnCreate && values[field.name] === undefined) {
      throw new Error(`${field.name} is required`);
    }
  }
}

function referenceTo(project: Project, name: string): string {
  const id = project.references.get(name);
  if (!id) throw new Error(`no record is named ${name}`);
  return id;
}

function toValue(project: Project, field: Field, cell: unknown): Value {
  const text = String(cell);
  const refuse = (expected: string): never => {
    throw new Error(`${field.name} is ${JSON.stringify(cell)}; expected ${expected}`);
  };
  if (typeof cell === 'object') return refuse('a single value');
  if (field.type === 'reference') {
    const id = text.startsWith('@') ? referenceTo(project, text.slice(1)) : refuse('a reference such as @AccountRef1');
    const fits = field.referenceTo.some(
      (name) => project.objects.get(name.toLowerCase())?.keyPrefix === id.slice(0, 3),
    );
    return fits ? id : refuse(`a record of ${field.referenceTo.join(' or ')}`);
  }
  if (field.type === 'boolean') return /^(true|false)$/i.test(text) ? /^t/i.test(text) : refuse('true or false');
  if (isNumeric(field))
    return /^-?\d*\.?\d+(e[+-]?\d+)?$/i.test(text) ? Number(text) : refuse('a number such as 1250.75');
  if (field.type === 'date' || field.type === 'datetime') {
    const instant = toInstant(text) ?? refuse('a date such as 2027-01-31 or {{today+30}}');
    return field.type === 'date' ? instant.slice(0, 10) : instant.replace('Z', '+0000');
  }
  const isListed = (value: string): boolean => field.picklistValues.some((each) => each.value === value);
  const chosen = field.type === 'multipicklist' ? text.split(';') : [text];
  return field.restrictedPicklist && !chosen.every(isListed) ? refuse('one of its picklist values') : text;
}

/** Takes ISO dates and times, which are UTC unless they say otherwise, and `{{today-3}} 14:30`. */
function toInstant(text: string): string | undefined {
  const relative = RELATIVE_DAY.exec(text);
  if (relative) {
    const day = new Date(Date.now() + Number(relative[1] ?? 0) * DAY_MS).toISOString().slice(0, 10);
    return toInstant(`${day}T${relative[2] ?? '00:00'}`);
  }
  if (!z.iso.date().safeParse(text.slice(0, 10)).success) return undefined;
  const instant = new Date(/T[\d:.]+$/.test(text) ? `${text}Z` : text);
  return Number.isNaN(instant.getTime()) ? undefined : instant.toISOString();
}
