import { requireAdmin } from '../../definitions/save.ts';
import type { Connection } from '../../salesforce/connection.ts';
import { deployNow, requireDeployPermission } from '../../salesforce/metadata/deploy.ts';
import type { Component } from '../../salesforce/metadata/package.ts';
import type { Reins } from '../reins.ts';

export interface Deployer {
  connection: Connection;
  /** Deploys and waits. The audit gets the files first, with those that they replace. */
  deploy(components: Component[], replaced?: Component[]): Promise<void>;
}

/** Throws unless this user is an admin who may deploy. */
export async function deployAs(
  { store, signIns }: Pick<Reins, 'store' | 'signIns'>,
  userId: string,
): Promise<Deployer> {
  const connection = await signIns.connection(userId);
  await requireAdmin(connection.reader());
  await requireDeployPermission(connection.reader());
  return {
    connection,
    async deploy(components, replaced = []) {
      await store.commit((tx) => tx.audit({ type: 'metadata.sent', userId, payload: { components, replaced } }));
      await deployNow(connection, components);
      const names = components.map(({ type, name }) => `${type} ${name}`);
      await store.commit((tx) => tx.audit({ type: 'metadata.deployed', userId, payload: { names } }));
    },
  };
}
