import { z } from 'zod';
import { API_VERSION } from '../../salesforce/api.ts';
import { metadataXml } from '../../salesforce/metadata/xml.ts';
import { quote } from '../../salesforce/soql/literals.ts';
import type { ApexParts } from './proposal.ts';

/** Apex's reserved words, and the names that the skeleton uses itself. */
const RESERVED = new Set(
  `abstract activate and any array as asc autonomous begin bigdecimal blob boolean break bulk by byte case cast catch char
  class collect commit const continue currency date datetime decimal default delete desc do double else end enum exception
  exit export extends false final finally float for from global goto group having hint if implements import in inner insert
  instanceof int integer interface into join like limit list long loop map merge new not null nulls number object of on or
  outer override package parallel pragma private protected public retrieve return rollback select set short sobject sort
  static string super switch synchronized system testmethod then this throw time transaction transient trigger true try
  undelete update upsert using virtual void webservice when where while
  request result callid filedata attachedfile filetable filerow`.split(/\s+/),
);

export const identifier = z
  .string()
  .max(40)
  .regex(/^[A-Za-z](_?[A-Za-z\d])*$/, 'must be an Apex name')
  .refine((name) => !RESERVED.has(name.toLowerCase()), 'is a reserved word');

export const variable = z.object({
  name: identifier,
  type: z.enum(['String', 'Id', 'Integer', 'Decimal', 'Boolean', 'Date', 'Datetime']),
  description: z.string().min(1),
  required: z.boolean().optional(),
  list: z.boolean().optional(),
  object: z.string().optional().describe('For an Id: the API name of its object'),
});
export type Variable = z.infer<typeof variable>;

export const CALL_ID: Variable = {
  name: 'callId',
  type: 'String',
  description: 'Identifies this call. Store it in a unique field to recognize a repeat.',
};
export const FILE_DATA: Variable = { name: 'fileData', type: 'String', description: 'The attached file, as JSON.' };

const OUTPUTS: Variable[] = [
  { name: 'success', type: 'Boolean', description: 'False promises that nothing was done.' },
  { name: 'message', type: 'String', description: 'What happened, in one sentence.' },
  { name: 'data', type: 'String', description: 'JSON for the agent.' },
];

const FILE_CLASSES = `
  /** What fileData holds: text for a PDF or Word document, tables for a CSV or Excel file. */
  public class AttachedFile {
    public String name;
    public String format;
    public String text;
    public List<FileTable> tables;
  }

  /** One sheet. */
  public class FileTable {
    public String sheet;
    public List<String> headers;
    public List<FileRow> rows;
  }

  /** One row, with its cells in the order of the headers. */
  public class FileRow {
    public Integer line;
    public List<String> cells;
  }
`;
const READ_FILE = `
      AttachedFile attached = (AttachedFile) JSON.deserialize(request.fileData, AttachedFile.class);`;

/** A model chooses only names, types and descriptions. The code is ours, so nothing that it says becomes code. */
export function skeleton(name: string, description: string, inputs: Variable[]): ApexParts['files'] {
  const takesFile = inputs.includes(FILE_DATA);
  const source = `/** The executor of a Reins tool. It refuses every request until its work is written. */
public with sharing class ${name} {
  /** The tool's arguments. */
  public class Request {
${inputs.map(declaration).join('\n\n')}
  }

  /** The return contract that Reins reads. */
  public class Result {
${OUTPUTS.map(declaration).join('\n\n')}
  }
${takesFile ? FILE_CLASSES : ''}
  /**
   * @param requests One for each call.
   * @return One result for each request, in the same order.
   */
  @InvocableMethod(label=${literal(name)} description=${literal(description)})
  public static List<Result> run(List<Request> requests) {
    List<Result> results = new List<Result>();
    for (Request request : requests) {${takesFile ? READ_FILE : ''}
      // TODO: Do the work. Query WITH USER_MODE and write "as user", so that the user's permissions hold.
      Result result = new Result();
      result.success = false;
      result.message = '${name} is not written yet.';
      results.add(result);
    }
    return results;
  }
}
`;
  return [
    { name: `${name}.cls`, text: source },
    { name: `${name}.cls-meta.xml`, text: metadataXml('ApexClass', { apiVersion: API_VERSION, status: 'Active' }) },
  ];
}

function declaration({ name, type, description, required, list }: Variable): string {
  const annotation = `@InvocableVariable(description=${literal(description)}${required ? ' required=true' : ''})`;
  return `    ${annotation}\n    public ${list ? `List<${type}>` : type} ${name};`;
}

/** Apex escapes text as SOQL does. */
function literal(text: string): string {
  return quote(text.replace(/[\s\p{C}]+/gu, ' ').slice(0, 255));
}
