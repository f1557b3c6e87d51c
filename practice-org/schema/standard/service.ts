import * as f from '../fields.ts';
import type { PicklistValue } from '../model.ts';
import { type ObjectSpec, RECORD_FIELDS, USER_OR_QUEUE_OWNER, USER_OWNER } from '../objects.ts';

const open = (value: string): PicklistValue => f.choice(value, { IsClosed: false });
const closed = (value: string): PicklistValue => f.choice(value, { IsClosed: true });

const Case: ObjectSpec = {
  keyPrefix: '500',
  searchable: true,
  activities: true,
  feedEnabled: true,
  fields: {
    CaseNumber: f.text(30, f.NAME, f.SYSTEM, f.DEFAULTED, f.ID_LOOKUP, f.UNGROUPABLE, {
      autoNumber: (serial) => String(1000 + serial).padStart(8, '0'),
    }),
    ContactId: f.lookup('Contact', f.children('Cases'), f.RESTRICT),
    AccountId: f.lookup('Account', f.children('Cases'), f.RESTRICT),
    ParentId: f.lookup('Case', f.children('Cases'), f.label('Parent Case ID')),
    SuppliedName: f.text(80, f.label('Name')),
    SuppliedEmail: f.email(f.label('Email Address')),
    SuppliedPhone: f.text(40, f.label('Phone')),
    SuppliedCompany: f.text(80, f.label('Company')),
    Type: f.picklist(['Mechanical', 'Electrical', 'Electronic', 'Structural', 'Other'], f.label('Case Type')),
    Status: f.picklist(
      [open('New'), open('Working'), open('Escalated'), closed('Closed')],
      f.ALWAYS_VISIBLE,
      f.defaultsTo('New'),
    ),
    Reason: f.picklist(
      ['Installation', 'Equipment Complexity', 'Performance', 'Breakdown', 'Equipment Design', 'Feedback', 'Other'],
      f.label('Case Reason'),
    ),
    Origin: f.picklist(['Phone', 'Email', 'Web'], f.label('Case Origin')),
    Subject: f.text(255),
    Priority: f.picklist(['High', 'Medium', 'Low'], f.defaultsTo('Medium')),
    Description: f.longText(32000),
    IsClosed: f.checkbox(f.SYSTEM, f.label('Closed')),
    ClosedDate: f.dateTime(f.READ_ONLY),
    IsEscalated: f.checkbox(f.label('Escalated')),
    ContactPhone: f.phone(f.copyOf('Contact.Phone')),
    ContactMobile: f.phone(f.copyOf('Contact.MobilePhone')),
    ContactEmail: f.email(f.copyOf('Contact.Email')),
    OwnerId: USER_OR_QUEUE_OWNER,
    MasterRecordId: f.lookup('Case', f.SYSTEM),
    ...RECORD_FIELDS,
    LastViewedDate: f.dateTime(f.SYSTEM),
    LastReferencedDate: f.dateTime(f.SYSTEM),
  },
};

const ACTIVITY: Partial<ObjectSpec> = {
  idLabel: 'Activity ID',
  searchable: true,
  sharing: 'ControlledByParent',
  sharingParents: ['WhoId', 'WhatId'],
};

/** `WhatId` and its like get their targets once the project's objects are known. */
function activityFields(relationship: string, subjects: string[]): f.FieldSpecs {
  return {
    WhoId: f.lookup(['Contact', 'Lead'], f.children(relationship), f.CASCADE, f.label('Name ID')),
    WhatId: f.lookup([], f.children(relationship), f.CASCADE, f.label('Related To ID')),
    Subject: f.picklist(subjects, f.ALWAYS_VISIBLE, f.UNGROUPABLE, { type: 'combobox', nameField: true }),
    Description: f.longText(32000),
    AccountId: f.lookup('Account', f.SYSTEM),
    OwnerId: { ...USER_OWNER, label: 'Assigned To ID' },
    IsReminderSet: f.checkbox(f.ALWAYS_VISIBLE, f.label('Reminder Set')),
    ReminderDateTime: f.dateTime(f.ALWAYS_VISIBLE, f.label('Reminder Date/Time')),
    IsArchived: f.checkbox(f.SYSTEM, f.label('Archived')),
  };
}

const FIXED_LIST = [f.RESTRICTED, f.ALWAYS_VISIBLE];

const Task: ObjectSpec = {
  keyPrefix: '00T',
  ...ACTIVITY,
  fields: {
    ...activityFields('Tasks', ['Call', 'Send Letter', 'Send Quote', 'Other']),
    ActivityDate: f.date(f.label('Due Date Only')),
    Status: f.picklist(
      [
        open('Not Started'),
        open('In Progress'),
        closed('Completed'),
        open('Waiting on someone else'),
        open('Deferred'),
      ],
      f.REQUIRED,
      f.defaultsTo('Not Started'),
    ),
    Priority: f.picklist(
      ['High', 'Normal', 'Low'].map((value) => f.choice(value, { IsHighPriority: value === 'High' })),
      f.REQUIRED,
      f.defaultsTo('Normal'),
    ),
    IsHighPriority: f.checkbox(f.SYSTEM, f.label('High Priority')),
    IsClosed: f.checkbox(f.SYSTEM, f.label('Closed')),
    CallDurationInSeconds: f.integer(f.ALWAYS_VISIBLE, f.label('Call Duration')),
    CallType: f.picklist(['Internal', 'Inbound', 'Outbound'], ...FIXED_LIST),
    CallDisposition: f.text(255, f.ALWAYS_VISIBLE, f.label('Call Result')),
    TaskSubtype: f.picklist(['Task', 'Email', 'ListEmail', 'Cadence', 'Call'], ...FIXED_LIST, f.SET_ONCE, {
      defaultValue: 'Task',
    }),
    ...RECORD_FIELDS,
  },
};

const Event: ObjectSpec = {
  keyPrefix: '00U',
  ...ACTIVITY,
  fields: {
    ...activityFields('Events', ['Call', 'Email', 'Meeting', 'Send Letter/Quote', 'Other']),
    Location: f.text(255),
    IsAllDayEvent: f.checkbox(f.label('All-Day Event')),
    ActivityDateTime: f.dateTime(f.ALWAYS_VISIBLE, f.label('Due Date Time')),
    ActivityDate: f.date(f.ALWAYS_VISIBLE, f.label('Due Date Only')),
    DurationInMinutes: f.integer(f.ALWAYS_VISIBLE, f.label('Duration')),
    StartDateTime: f.dateTime(f.ALWAYS_VISIBLE),
    EndDateTime: f.dateTime(f.ALWAYS_VISIBLE),
    IsPrivate: f.checkbox(f.ALWAYS_VISIBLE, f.label('Private')),
    ShowAs: f.picklist(['Busy', 'OutOfOffice', 'Free'], ...FIXED_LIST, f.defaultsTo('Busy'), f.label('Show Time As')),
    EventSubtype: f.picklist(['Event'], ...FIXED_LIST, f.SET_ONCE, { defaultValue: 'Event' }),
    ...RECORD_FIELDS,
  },
};

const EmailMessage: ObjectSpec = {
  keyPrefix: '02s',
  searchable: true,
  sharing: 'ControlledByParent',
  sharingParents: ['ParentId', 'RelatedToId'],
  fields: {
    ParentId: f.lookup('Case', f.children('EmailMessages'), f.CASCADE, f.SET_ONCE, f.label('Case ID')),
    RelatedToId: f.lookup([], f.children('Emails')),
    ActivityId: f.lookup('Task', f.SET_ONCE, { relationshipName: undefined }),
    Subject: f.text(3000, f.UNGROUPABLE, { nameField: true }),
    TextBody: f.longText(32000),
    HtmlBody: f.longText(32000, f.label('HTML Body')),
    FromName: f.text(1000),
    FromAddress: f.email({ length: 1000 }),
    ToAddress: f.text(4000, f.UNGROUPABLE),
    CcAddress: f.text(4000, f.UNGROUPABLE, f.label('CC Address')),
    BccAddress: f.text(4000, f.UNGROUPABLE, f.label('BCC Address')),
    Incoming: f.checkbox(f.SET_ONCE, f.label('Is Incoming')),
    Status: f.picklist(
      ['New', 'Read', 'Replied', 'Sent', 'Forwarded', 'Draft'].map((label, code) => ({
        ...f.choice(`${code}`),
        label,
      })),
      f.REQUIRED,
      f.RESTRICTED,
      f.defaultsTo('0'),
    ),
    MessageDate: f.dateTime(),
    ...RECORD_FIELDS,
  },
};

const FeedItem: ObjectSpec = {
  keyPrefix: '0D5',
  searchable: true,
  sharing: 'ControlledByParent',
  sharingParents: ['ParentId'],
  fields: {
    ParentId: f.lookup([], f.CASCADE, f.REQUIRED, f.SET_ONCE),
    Type: f.picklist(['TextPost', 'LinkPost'], ...FIXED_LIST, f.SET_ONCE, f.defaultsTo('TextPost')),
    Title: f.text(255, f.ALWAYS_VISIBLE),
    Body: f.longText(10000, f.ALWAYS_VISIBLE),
    LinkUrl: f.url(f.ALWAYS_VISIBLE, f.SET_ONCE),
    ...RECORD_FIELDS,
  },
};

export const SERVICE_OBJECTS = { Case, Task, Event, EmailMessage, FeedItem };
