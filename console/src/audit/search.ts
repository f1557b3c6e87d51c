export const FILTERS = ['recordId', 'userId', 'agent', 'tool', 'type', 'from', 'to', 'callId'] as const;
/** `from` and `to` are in the reader's own time, as a date-time input gives them. */
export type AuditSearch = Partial<Record<(typeof FILTERS)[number], string | undefined>>;
