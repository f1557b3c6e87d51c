export default function summarizeCase({ prompt }: { prompt: string }): object {
  return { promptResponse: `The practice org calls no model. Salesforce would have answered this prompt:\n${prompt}` };
}
