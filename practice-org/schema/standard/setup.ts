import * as f from '../fields.ts';
import { AUDIT_FIELDS, type ObjectSpec, RECORD_FIELDS } from '../objects.ts';
import { PERSON_NAME } from './customers.ts';

/** The permissions that Profile, PermissionSet and UserPermissionAccess each have a `Permissions…` checkbox for. */
export const USER_PERMISSIONS = [
  'ApiEnabled',
  'AuthorApex',
  'BulkApiHardDelete',
  'CustomizeApplication',
  'EditEvent',
  'EditTask',
  'EmailSingle',
  'ExecutePromptTemplates',
  'ManageInteraction',
  'ManageUsers',
  'ModifyAllData',
  'ModifyMetadata',
  'RunFlow',
  'RunReports',
  'ViewAllData',
  'ViewSetup',
];

const PERMISSION_FIELDS = Object.fromEntries(USER_PERMISSIONS.map((name) => [`Permissions${name}`, f.checkbox()]));
const UNCHANGEABLE = { createable: false, updateable: false, deletable: false };

const User: ObjectSpec = {
  keyPrefix: '005',
  deletable: false,
  searchable: true,
  feedEnabled: true,
  fields: {
    Username: f.text(80, f.REQUIRED, f.ID_LOOKUP),
    ...PERSON_NAME,
    Alias: f.text(8, f.REQUIRED),
    Email: f.email(f.REQUIRED, f.ID_LOOKUP, { length: 128 }),
    CompanyName: f.text(80),
    Department: f.text(80),
    Title: f.text(80),
    ...f.address(''),
    Phone: f.phone(),
    MobilePhone: f.phone(),
    IsActive: f.checkbox(f.defaultsTo(true), f.label('Active')),
    TimeZoneSidKey: f.picklist(['GMT', 'America/New_York', 'America/Los_Angeles', 'America/Sao_Paulo'], f.REQUIRED),
    LocaleSidKey: f.picklist(['en_US', 'en_GB', 'pt_BR', 'es_ES', 'es_MX'], f.REQUIRED),
    LanguageLocaleKey: f.picklist(['en_US', 'pt_BR', 'es', 'es_MX'], f.REQUIRED),
    EmailEncodingKey: f.picklist(['UTF-8', 'ISO-8859-1'], f.REQUIRED),
    ProfileId: f.lookup('Profile', f.children('Users'), f.REQUIRED),
    UserRoleId: f.lookup('UserRole'),
    UserType: f.picklist(['Standard'], f.READ_ONLY, { defaultValue: 'Standard' }),
    ManagerId: f.lookup('User', f.children('ManagedUsers')),
    ...AUDIT_FIELDS,
  },
};

const PEOPLE: Record<string, ObjectSpec> = {
  User,
  Group: {
    keyPrefix: '00G',
    searchable: true,
    fields: {
      Name: f.text(40, f.NAME, f.ID_LOOKUP),
      DeveloperName: f.text(80),
      Type: f.picklist(['Regular', 'Queue'], f.REQUIRED, f.RESTRICTED, f.SET_ONCE, f.defaultsTo('Regular')),
      Email: f.email(),
      ...AUDIT_FIELDS,
    },
  },
  GroupMember: {
    keyPrefix: '011',
    updateable: false,
    fields: {
      GroupId: f.lookup('Group', f.children('GroupMembers'), f.CASCADE, f.REQUIRED),
      UserOrGroupId: f.lookup(['Group', 'User'], f.REQUIRED),
      SystemModstamp: f.dateTime(f.SYSTEM, f.REQUIRED, f.DEFAULTED),
    },
  },
  QueueSobject: {
    keyPrefix: '03g',
    ...UNCHANGEABLE,
    fields: {
      QueueId: f.lookup('Group', f.children('QueueSobjects'), f.CASCADE, f.REQUIRED),
      SobjectType: f.picklist([], f.REQUIRED),
    },
  },
  Profile: {
    keyPrefix: '00e',
    ...UNCHANGEABLE,
    fields: { Name: f.text(255, f.NAME), ...PERMISSION_FIELDS, ...AUDIT_FIELDS },
  },
  PermissionSet: {
    keyPrefix: '0PS',
    ...UNCHANGEABLE,
    fields: {
      Name: f.text(80, f.NAME, f.ID_LOOKUP),
      Label: f.text(80, f.REQUIRED),
      Description: f.text(255),
      NamespacePrefix: f.text(15),
      IsOwnedByProfile: f.checkbox(),
      ProfileId: f.lookup('Profile'),
      ...PERMISSION_FIELDS,
      ...AUDIT_FIELDS,
    },
  },
  PermissionSetAssignment: {
    keyPrefix: '0Pa',
    updateable: false,
    fields: {
      AssigneeId: f.lookup('User', f.children('PermissionSetAssignments'), f.REQUIRED),
      PermissionSetId: f.lookup('PermissionSet', f.children('Assignments'), f.REQUIRED),
      PermissionSetGroupId: f.lookup('PermissionSetGroup'),
      IsActive: f.checkbox(f.READ_ONLY, f.defaultsTo(true)),
      ExpirationDate: f.dateTime(),
      SystemModstamp: f.dateTime(f.SYSTEM, f.REQUIRED, f.DEFAULTED),
    },
  },
  UserPermissionAccess: { keyPrefix: '0up', ...UNCHANGEABLE, fields: PERMISSION_FIELDS },
  UserRecordAccess: {
    keyPrefix: '',
    ...UNCHANGEABLE,
    fields: {
      UserId: f.lookup('User', f.REQUIRED, { relationshipName: undefined }),
      RecordId: f.picklist([], f.REQUIRED),
      HasReadAccess: f.checkbox(),
      HasEditAccess: f.checkbox(),
      HasDeleteAccess: f.checkbox(),
      HasTransferAccess: f.checkbox(),
      HasAllAccess: f.checkbox(),
      MaxAccessLevel: f.picklist(['None', 'Read', 'Edit', 'Delete', 'Transfer', 'All']),
    },
  },
};

const NAMED: f.FieldSpecs = { Name: f.text(255, f.NAME), DeveloperName: f.text(80), NamespacePrefix: f.text(15) };

const METADATA: Record<string, ObjectSpec> = {
  Organization: {
    keyPrefix: '00D',
    fields: {
      Name: f.text(80, f.NAME),
      OrganizationType: f.picklist(['Developer Edition']),
      IsSandbox: f.checkbox(),
      InstanceName: f.text(30),
      NamespacePrefix: f.text(15),
      FiscalYearStartMonth: f.integer(),
      TimeZoneSidKey: f.picklist([]),
      DefaultLocaleSidKey: f.picklist([]),
      LanguageLocaleKey: f.picklist([]),
      TrialExpirationDate: f.dateTime(),
      ...AUDIT_FIELDS,
    },
  },
  RecordType: {
    keyPrefix: '012',
    fields: {
      ...NAMED,
      SobjectType: f.picklist([]),
      Description: f.text(255),
      IsActive: f.checkbox(),
      ...AUDIT_FIELDS,
    },
  },
  EmailTemplate: {
    keyPrefix: '00X',
    fields: {
      ...NAMED,
      Description: f.text(255),
      IsActive: f.checkbox(),
      TemplateType: f.picklist(['text', 'html', 'custom', 'visualforce']),
      Subject: f.text(255),
      Body: f.longText(32000),
      HtmlValue: f.longText(384000),
      ...AUDIT_FIELDS,
    },
  },
  Report: {
    keyPrefix: '00O',
    fields: {
      ...NAMED,
      Description: f.text(255),
      FolderName: f.text(255),
      Format: f.picklist(['Tabular', 'Summary', 'Matrix', 'MultiBlock']),
      LastRunDate: f.dateTime(),
      ...RECORD_FIELDS,
    },
  },
  ApexClass: {
    keyPrefix: '01p',
    labelPlural: 'Apex Classes',
    fields: {
      Name: f.text(255, f.NAME),
      NamespacePrefix: f.text(15),
      ApiVersion: f.number(18, 1),
      Status: f.picklist(['Active', 'Inactive', 'Deleted']),
      IsValid: f.checkbox(),
      Body: f.longText(1_000_000),
      ...AUDIT_FIELDS,
    },
  },
  FlowDefinitionView: {
    keyPrefix: '3dd',
    label: 'Flow Definition',
    fields: {
      DurableId: f.text(255),
      ApiName: f.text(255),
      Label: f.text(255),
      Description: f.text(255),
      NamespacePrefix: f.text(15),
      ProcessType: f.picklist(['AutoLaunchedFlow', 'Flow']),
      TriggerType: f.picklist([]),
      IsActive: f.checkbox(),
      ActiveVersionId: f.text(255),
      LatestVersionId: f.text(255),
      VersionNumber: f.integer(),
    },
  },
  FlowVersionView: {
    keyPrefix: '3vd',
    label: 'Flow Version',
    fields: {
      DurableId: f.text(255),
      FlowDefinitionViewId: f.text(255),
      Label: f.text(255),
      Description: f.text(255),
      ProcessType: f.picklist(['AutoLaunchedFlow', 'Flow']),
      Status: f.picklist(['Active', 'Draft', 'Obsolete', 'InvalidDraft']),
      VersionNumber: f.integer(),
      ApiVersion: f.number(18, 1),
      RunInMode: f.picklist(['DefaultMode', 'SystemModeWithSharing', 'SystemModeWithoutSharing', 'UserMode']),
    },
  },
  AssignmentRule: {
    keyPrefix: '01Q',
    fields: { Name: f.text(120, f.NAME), SobjectType: f.picklist([]), Active: f.checkbox(), ...AUDIT_FIELDS },
  },
  ProcessInstance: {
    keyPrefix: '04g',
    sharing: 'ControlledByParent',
    sharingParents: ['TargetObjectId'],
    fields: {
      ProcessDefinitionId: f.lookup('ProcessDefinition', f.REQUIRED),
      TargetObjectId: f.lookup([], f.children('ProcessInstances'), f.CASCADE, f.REQUIRED),
      Status: f.picklist(['Pending', 'Approved', 'Rejected', 'Removed'], f.REQUIRED),
      SubmittedById: f.lookup('User'),
      CompletedDate: f.dateTime(),
      ...RECORD_FIELDS,
    },
  },
  ProcessDefinition: {
    keyPrefix: '04a',
    fields: {
      Name: f.text(80, f.NAME),
      DeveloperName: f.text(80),
      Description: f.text(255),
      Type: f.picklist(['Approval']),
      TableEnumOrId: f.picklist([]),
      State: f.picklist(['Active', 'Inactive']),
      ...AUDIT_FIELDS,
    },
  },
};

/** Setup objects have no field-level security, and a field is no more writable than its object. */
function asSetup(object: ObjectSpec): ObjectSpec {
  const traits = {
    ...f.ALWAYS_VISIBLE,
    ...(object.createable === false && { createable: false }),
    ...(object.updateable === false && { updateable: false }),
  };
  const fields = Object.entries(object.fields).map(([name, field]) => [name, { ...field, ...traits }]);
  return { ...object, fields: Object.fromEntries(fields) };
}

/** Everyone may read these. Those that mirror the project's files cannot be changed through the API. */
export const SETUP_OBJECTS: Record<string, ObjectSpec> = Object.fromEntries([
  ...Object.entries(PEOPLE).map(([name, object]) => [name, asSetup(object)]),
  ...Object.entries(METADATA).map(([name, object]) => [name, asSetup({ ...object, ...UNCHANGEABLE })]),
]);
