import { existsSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { linkChildren } from '../schema/objects.ts';
import type { OrgModel } from '../schema/org-model.ts';
import { aimOpenReferences } from '../schema/standard/index.ts';
import { loadAutomation } from './automation.ts';
import { loadData } from './data.ts';
import { loadFields } from './fields.ts';
import { compileFields, loadValidationRules } from './logic.ts';
import { loadObjects } from './objects.ts';
import { DEFAULT_TIME_ZONE, loadPeople } from './people.ts';
import { Project } from './project.ts';
import { loadRecordTypes } from './record-types.ts';
import { loadSettings } from './settings.ts';
import { Source } from './source.ts';

const loaded = new Map<string, Promise<OrgModel>>();

/**
 * Reads a Salesforce DX source project, or the demo when no folder is given. Rejects with a `ProjectError` that names
 * the file and the cause. A process reads each folder once a day, since data files may count their dates from today.
 */
export function loadProject(folder: string = demoFolder()): Promise<OrgModel> {
  const key = `${new Date().toISOString().slice(0, 10)} ${path.resolve(folder)}`;
  let model = loaded.get(key);
  if (!model) {
    model = build(folder);
    loaded.set(key, model);
    model.catch(() => loaded.delete(key));
  }
  return model;
}

/** This file is two folders below the package's root in source, and one below once built. */
function demoFolder(): string {
  const beside = (relative: string): string => fileURLToPath(new URL(relative, import.meta.url));
  return existsSync(beside('../demo/org')) ? beside('../demo/org') : beside('../../demo/org');
}

async function build(folder: string): Promise<OrgModel> {
  const source = new Source(folder);
  const settings = loadSettings(source);
  const project = new Project(source);
  const orgId = seedOrganization(project);
  await loadSchema(project);
  const { users, groups } = await loadPeople(project, settings);
  const automation = await loadAutomation(project);
  for (const { kind, name } of automation.actions) {
    if (kind === 'apex') users.admin.permissions.classes.add(name.toLowerCase());
  }
  await loadData(project, settings.dataPlan);
  const { objects, seeds, references } = project;
  const skipped = source.skipped();
  return { orgId, name: source.name, objects, users, groups, ...automation, seeds, references, skipped };
}

async function loadSchema(project: Project): Promise<void> {
  await loadObjects(project);
  const customFields = await loadFields(project);
  await loadRecordTypes(project);
  aimOpenReferences(project.objects);
  await compileFields(project, customFields);
  await loadValidationRules(project);
  linkChildren(project.objects);
}

function seedOrganization(project: Project): string {
  const organization = project.seed('Organization', {
    Name: project.source.name,
    OrganizationType: 'Developer Edition',
    IsSandbox: true,
    InstanceName: 'PRACTICE',
    FiscalYearStartMonth: 1,
    TimeZoneSidKey: DEFAULT_TIME_ZONE,
    DefaultLocaleSidKey: 'en_US',
    LanguageLocaleKey: 'en_US',
  });
  project.seed('Pricebook2', { Name: 'Standard Price Book', IsActive: true, IsStandard: true }, 'StandardPricebook');
  return organization.Id;
}
