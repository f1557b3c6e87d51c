import type { Card, CardChange, CardCounts, CardField } from '../../core/card.ts';
import { phrase } from '../../core/phrase.ts';
import { changesRecords, type PlanHeader, type RecordsStep, type RowChange, type Step } from '../../core/plan.ts';
import type { OrgUser } from '../../salesforce/org.ts';

const EXAMPLES = 10;

/** Draws a card from the steps themselves as they go by, so that it can show nothing but what would be sent. */
export class CardBuilder {
  readonly counts: CardCounts = { create: 0, update: 0, delete: 0, undelete: 0, unchanged: 0, rejected: 0 };
  readonly #header: PlanHeader;
  readonly #shown: { step: Omit<RecordsStep, 'rows'>; row: RowChange }[] = [];
  readonly #rejected: Card['rejected'] = [];
  /** An import's counts add up to its file's rows, so records of other objects are counted apart. */
  readonly #related = new Map<string, number>();

  constructor(header: PlanHeader) {
    this.#header = header;
  }

  add(step: Step): void {
    if (changesRecords(step) && this.#header.source && step.object !== this.#header.lane) {
      this.#related.set(step.object, (this.#related.get(step.object) ?? 0) + step.rows.length);
    } else if (changesRecords(step)) {
      const { rows, ...rest } = step;
      const room = this.#header.lane ? Math.max(0, EXAMPLES - this.counts[step.operation]) : rows.length;
      for (const row of rows.slice(0, room)) this.#shown.push({ step: rest, row });
      this.counts[step.operation] += rows.length;
    } else if (step.transport === 'none') {
      for (const { outcome, line, reason = '' } of step.rows) {
        this.counts[outcome]++;
        const room = this.#rejected.length < EXAMPLES || !this.#header.lane;
        if (outcome === 'rejected' && room) this.#rejected.push({ line, reason });
      }
    }
  }

  build(user: OrgUser, digest: string, expiresAt: number): Card {
    const { title, effects, details = [], notes = [], labels = {} } = this.#header;
    const related = [...this.#related].map(([object, count]) => ({
      label: phrase('{{object}} records to add', { object: labels[object] ?? object }),
      value: String(count),
    }));
    return {
      title,
      org: { name: user.org.name, environment: user.org.environment },
      actor: { id: user.id, name: user.name, username: user.username },
      effects,
      counts: this.counts,
      changes: this.#shown.map(({ step, row }) => this.#change(step, row)),
      rejected: this.#rejected,
      details: [...details, ...related],
      notes,
      ...(this.#header.source && { isImport: true }),
      ...(this.#header.undo && { undoes: this.#header.undo.calls }),
      digest,
      expiresAt: new Date(expiresAt).toISOString(),
    };
  }

  #change(step: Omit<RecordsStep, 'rows'>, { id, name, line, before, after }: RowChange): CardChange {
    const { operation, object, names = this.#header.names ?? {} } = step;
    const { labels = {} } = this.#header;
    const nameOf = (value: unknown): string | undefined =>
      typeof value === 'string' && Object.hasOwn(names, value) ? names[value] : undefined;
    const fields = Object.keys({ ...after, ...before }).map(
      (field): CardField => ({
        field,
        label: labels[`${object}.${field}`] ?? field,
        old: before[field],
        new: after[field],
        oldName: nameOf(before[field]),
        newName: nameOf(after[field]),
      }),
    );
    return { operation, object, objectLabel: labels[object] ?? object, id, name, line, fields };
  }
}
