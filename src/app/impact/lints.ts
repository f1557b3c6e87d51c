import { BUILT_IN_KIND } from '../../definitions/definition.ts';
import type { OfferedTool } from '../../gate/requests.ts';
import type { CountTokens } from './tokens.ts';

/** Advice about a tool. It never keeps the tool from being saved or offered. */
export interface Lint {
  rule: 'vague_description' | 'overlap' | 'bloated_schema' | 'long_name';
  tool: string;
  message: string;
  fix: string;
}

const FEWEST_TELLING_WORDS = 4;
const MOST_SHARED_WORDING = 0.7;
const MOST_SCHEMA_TOKENS = 500;
const LONGEST_CLIENT_NAME = 64;

/** English words that tell a model nothing about one tool as against another. */
const FILLER = new Set(
  `a an and any are as at be by can data do for from get handle help helper in info information is it manage of on or
  record run salesforce some stuff that the thing this to tool use used useful various when will with work`.split(
    /\s+/,
  ),
);

const SEGMENTER = new Intl.Segmenter(undefined, { granularity: 'word' });

/** Lints `tools`, comparing each with those before it and with `others`. Reins's own tools are only compared with. */
export function lint(tools: OfferedTool[], count: CountTokens, agent: string, others: OfferedTool[] = []): Lint[] {
  const isOwn = ({ kind }: OfferedTool): boolean => kind === BUILT_IN_KIND || kind === 'system';
  const earlier = new Earlier();
  for (const tool of [...others, ...tools.filter(isOwn)]) earlier.add(profile(tool));
  return tools
    .filter((tool) => !isOwn(tool))
    .map(profile)
    .flatMap((current) => {
      const found = [
        vague(current),
        overlap(current, earlier),
        bloated(current.tool, count),
        longName(current.tool, agent),
      ];
      earlier.add(current);
      return found.filter((advice) => advice !== undefined);
    });
}

interface Profile {
  tool: OfferedTool;
  words: Set<string>;
  /** Equal for actions that make the same change from the same inputs. */
  change?: string;
}

function profile(tool: OfferedTool): Profile {
  const { reach, inputSchema, category, description } = tool;
  const isDefinite = category === 'action' && !reach.opaque && reach.objects.length > 0;
  const takesChoices = Object.keys(inputSchema.properties).some((input) => !['id', 'file'].includes(input));
  return {
    tool,
    words: tellingWords(description),
    ...(isDefinite && takesChoices && { change: JSON.stringify([reach.objects, inputSchema]) }),
  };
}

function tellingWords(text: string): Set<string> {
  const words = [...SEGMENTER.segment(text.toLowerCase())].filter(({ isWordLike }) => isWordLike);
  const singular = (word: string): string => (word.length > 3 ? word.replace(/s$/, '') : word);
  return new Set(words.map(({ segment }) => singular(segment)).filter((word) => !FILLER.has(word)));
}

function vague({ tool, words }: Profile): Lint | undefined {
  const inName = tellingWords(tool.name.replace(/[_-]/g, ' '));
  if ([...words].filter((word) => !inName.has(word)).length >= FEWEST_TELLING_WORDS) return undefined;
  return {
    rule: 'vague_description',
    tool: tool.name,
    message: 'Its description says little that its name does not.',
    fix: 'Say what it does, when to use it and what it does not do.',
  };
}

function overlap({ tool, words, change }: Profile, earlier: Earlier): Lint | undefined {
  const sameChange = change && earlier.withChange(change);
  const rival = sameChange || earlier.wordedLike(words);
  if (!rival) return undefined;
  const { name } = rival.tool;
  return {
    rule: 'overlap',
    tool: tool.name,
    message: sameChange
      ? `It changes the same fields from the same inputs as ${name}.`
      : `It is described much like ${name}.`,
    fix: 'Keep one of them, or say in each description when to use it and not the other.',
  };
}

/** The tools seen so far, indexed so that a large agent does not compare every pair. */
class Earlier {
  readonly #byChange = new Map<string, Profile>();
  readonly #byWord = new Map<string, Profile[]>();

  add(seen: Profile): void {
    if (seen.change) this.#byChange.set(seen.change, seen);
    for (const word of seen.words) {
      if (!this.#byWord.get(word)?.push(seen)) this.#byWord.set(word, [seen]);
    }
  }

  withChange(change: string): Profile | undefined {
    return this.#byChange.get(change);
  }

  wordedLike(words: Set<string>): Profile | undefined {
    // A description that shares enough cannot lack all of these, so the rarest words are enough to find it.
    const enough = Math.floor(words.size * (1 - MOST_SHARED_WORDING)) + 1;
    const holders = [...words].map((word) => this.#byWord.get(word) ?? []).sort((a, b) => a.length - b.length);
    return holders
      .slice(0, enough)
      .flat()
      .find((other) => {
        const shared = [...words].filter((word) => other.words.has(word)).length;
        return shared / (words.size + other.words.size - shared) > MOST_SHARED_WORDING;
      });
  }
}

function bloated({ name, inputSchema }: OfferedTool, count: CountTokens): Lint | undefined {
  const total = count(inputSchema);
  if (total <= MOST_SCHEMA_TOKENS) return undefined;
  const inputs = Object.entries(inputSchema.properties).map(([input, schema]) => ({ input, tokens: count(schema) }));
  const [heaviest] = inputs.sort((a, b) => b.tokens - a.tokens);
  return {
    rule: 'bloated_schema',
    tool: name,
    message: `Its schema takes ${total} tokens${heaviest ? `, ${heaviest.tokens} of them for ${heaviest.input}` : ''}.`,
    fix: 'Drop or fix inputs, shorten a long list of values, or make the tool on-demand.',
  };
}

function longName({ name }: OfferedTool, agent: string): Lint | undefined {
  const prefixed = `mcp__${agent}__${name}`;
  if (prefixed.length <= LONGEST_CLIENT_NAME) return undefined;
  return {
    rule: 'long_name',
    tool: name,
    message: `An MCP client may call it ${prefixed}, and models take at most ${LONGEST_CLIENT_NAME} characters.`,
    fix: `Shorten the name of the tool or the agent by ${prefixed.length - LONGEST_CLIENT_NAME}.`,
  };
}
