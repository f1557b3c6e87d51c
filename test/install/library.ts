// Compiled against the installed package's own types.
import { type Call, open } from 'reins';

export async function findAccounts(env: Record<string, string>): Promise<Call> {
  const reins = await open({ env });
  try {
    const agent = await (await reins.signIn()).agent('support');
    // @ts-expect-error A key is text, which shows that the types are real.
    void (() => agent.call('find_accounts', {}, { key: 1 }));
    return await agent.call('find_accounts', { name: "O'Brien" });
  } finally {
    await reins.close();
  }
}
