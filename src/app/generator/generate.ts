import type { ModelResolver, ModelSettings } from '../../agent/model-settings.ts';
import { ReinsError } from '../../core/errors.ts';
import { labelOf, MAX_NAME_LENGTH } from '../../definitions/definition.ts';
import { diffDefinitions } from '../../definitions/edit.ts';
import type { Finding } from '../../definitions/findings.ts';
import { loadCatalog } from '../../definitions/load-catalog.ts';
import { requireAdmin } from '../../definitions/save.ts';
import { readLatest } from '../../definitions/stored.ts';
import type { OrgReader } from '../../salesforce/org.ts';
import type { Store } from '../../store/store.ts';
import { apexRecipe } from './apex.ts';
import { mappingRecipe } from './file-mapping.ts';
import { faulty, Interview } from './interview.ts';
import { chooseObjects, describeObject } from './org-facts.ts';
import type { Brief, Recipe, Sketch } from './proposal.ts';
import { soqlRecipe } from './soql.ts';

const RECIPES: Record<Brief['kind'], (brief: Brief, org: OrgReader) => Recipe | Promise<Recipe>> = {
  'soql-template': soqlRecipe,
  'apex-class': apexRecipe,
  'file-mapping': mappingRecipe,
};

export interface Proposal extends Sketch {
  /** Absent when no model is configured, and all was derived. */
  model?: string | undefined;
  /** How many rows of the sample file the model was sent. */
  rowsSent: number;
  /** The faults in the model's earlier answers, which it mended. */
  repaired: string[];
  /** What is left for the admin. A model's proposal has no errors; a derived one may lack a required field. */
  errors: Finding[];
  drafts: Finding[];
}

interface Workshop {
  store: Store;
  /** An admin's. */
  org: OrgReader;
  models: ModelResolver;
  signal?: AbortSignal;
}

/** Proposes a tool, checked against the org. It saves no definition. */
export async function generate(brief: Brief, workshop: Workshop): Promise<Proposal> {
  const { store, org, signal = new AbortController().signal } = workshop;
  const admin = await requireAdmin(org);
  const recipe = await RECIPES[brief.kind](brief, org);
  const settings = await modelIfAny(workshop.models);
  if (!settings) return { ...(await checked(await recipe.derive(), workshop)), rowsSent: 0, repaired: [] };

  const known = recipe.objects && (await Promise.all(recipe.objects.map((name) => org.describe(name))));
  const model = `${settings.provider}:${settings.name}`;
  const { rowsSent } = recipe;
  await store.commit(async (tx) => {
    tx.audit({ type: 'generator.asked', userId: admin.id, payload: { kind: brief.kind, model, rowsSent } });
  });
  const interview = new Interview(settings, signal);
  const wish = [...(brief.description ? [`The admin wants: ${brief.description}`] : []), ...recipe.facts].join('\n\n');
  const objects = known ?? (await chooseObjects(interview, org, wish));
  const question = [...(known ? [wish] : []), ...objects.map(describeObject), recipe.task].join('\n\n');
  const sound = await interview.ask(question, recipe.answer, async (answer) => {
    const sketch = await checked(await recipe.sketch(answer), workshop);
    if (sketch.errors.length === 0) return sketch;
    throw faulty(sketch.errors.map(({ message, fix }) => `${message} ${fix}`).join(' '));
  });
  return { ...sound, model, rowsSent, repaired: interview.repaired };
}

/** A model that is set up wrongly is an error, so that nobody takes a derived proposal for its work. */
async function modelIfAny(models: ModelResolver): Promise<ModelSettings | undefined> {
  try {
    return await models();
  } catch (error) {
    if (error instanceof ReinsError && error.problem.code === 'no_model') return undefined;
    throw error;
  }
}

async function checked(
  sketch: Sketch,
  { store, org }: Workshop,
): Promise<Sketch & Pick<Proposal, 'errors' | 'drafts'>> {
  const definition = { ...sketch.definition, tool: await freeName(store, String(sketch.definition.tool)) };
  const { errors, drafts } = await diffDefinitions(store, org, [definition]);
  return { ...sketch, definition, errors, drafts };
}

/** Applying a proposal must not replace a tool that exists. */
async function freeName(store: Store, wanted: string): Promise<string> {
  const [{ tools }, latest] = await Promise.all([loadCatalog(store), readLatest(store.db)]);
  let name = wanted;
  for (let serial = 2; tools.has(name) || latest.has(labelOf({ type: 'tool', name })); serial++) {
    name = `${wanted.slice(0, MAX_NAME_LENGTH - 4)}_${serial}`;
  }
  return name;
}
