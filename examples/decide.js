import { createInterface } from 'node:readline/promises';
import { inEnglish } from 'reins';

/** Shows each of the user's held calls, and sends those that they approve. */
export async function decide(user) {
  const terminal = createInterface({ input: process.stdin });
  const answers = terminal[Symbol.asyncIterator]();
  for (const { id, card } of await user.listCalls({ statuses: ['pending'] })) {
    const { title, org, changes, details, notes } = card;
    // Printed as data, so that text from a record or a model cannot drive the terminal.
    console.dir({ title: inEnglish(title), org, changes, details, notes: notes.map(inEnglish) }, { depth: null });
    console.log('Approve? (y/n)');
    const approved = (await answers.next()).value === 'y';
    console.log((approved ? await user.approve(id, card.digest) : await user.deny(id)).text);
  }
  terminal.close();
}
