import { XMLParser, XMLValidator } from 'fast-xml-parser';

type Node = Record<string, (Node | string)[]>;

const parser = new XMLParser({
  ignoreDeclaration: true,
  ignorePiTags: true,
  removeNSPrefix: true,
  parseTagValue: false,
  htmlEntities: true,
  isArray: () => true,
});

/** One element, whose children are asked for by name. */
export class Xml {
  readonly #node: Node;

  constructor(node: Node | string = {}) {
    this.#node = typeof node === 'string' ? {} : node;
  }

  has(name: string): boolean {
    return Object.hasOwn(this.#node, name);
  }

  all(name: string): Xml[] {
    return (this.#node[name] ?? []).map((child) => new Xml(child));
  }

  /** The first such child, or an empty element. */
  child(name: string): Xml {
    return new Xml(this.#node[name]?.[0]);
  }

  texts(name: string): string[] {
    return (this.#node[name] ?? []).filter((child) => typeof child === 'string');
  }

  /** Undefined when the child is missing or empty. */
  text(name: string): string | undefined {
    return this.texts(name)[0] || undefined;
  }

  need(name: string): string {
    const text = this.text(name);
    if (text === undefined) throw new Error(`<${name}> is missing`);
    return text;
  }

  flag(name: string): boolean {
    return this.text(name)?.toLowerCase() === 'true';
  }

  number(name: string, fallback: number): number {
    const value = Number(this.text(name) ?? fallback);
    if (Number.isNaN(value)) throw new Error(`<${name}> is not a number`);
    return value;
  }
}

/** Gives the root element. Salesforce's XML never has a document type, so refusing one shuts out entity bombs. */
export function parseXml(text: string): Xml {
  if (/<!(DOCTYPE|ENTITY)/i.test(text.replace(/<!\[CDATA\[[\s\S]*?(\]\]>|$)/g, ''))) {
    throw new Error('it declares a document type or entities, which Salesforce XML never does; remove <!DOCTYPE>');
  }
  const verdict = XMLValidator.validate(text);
  if (verdict !== true) throw new Error(`malformed XML at line ${verdict.err.line}: ${verdict.err.msg}`);
  const document: Node = parser.parse(text);
  return new Xml(Object.values(document)[0]?.[0]);
}
