// source-deploy-retrieve, over the demo's definitions as Reins exports them for Agentforce.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { promisify } from 'node:util';
import { ComponentSet, MetadataConverter } from '@salesforce/source-deploy-retrieve';
import { startPracticeOrg } from '../../practice-org/index.ts';

const root = join(import.meta.dirname, '../..');

test('source-deploy-retrieve converts an exported Agentforce project whole', async (t) => {
  const org = await startPracticeOrg();
  const folder = mkdtempSync(join(tmpdir(), 'reins-sf-'));
  t.after(async () => {
    await org.close();
    rmSync(folder, { recursive: true });
  });
  const env = { REINS_HOME: join(folder, 'home'), REINS_ORG_URL: org.url, REINS_ORG_TOKEN: org.users.admin.token };
  const reins = (...args) => promisify(execFile)(process.execPath, [join(root, 'dist/cli.js'), ...args], { env });
  await reins('apply', join(root, 'demo/agents'));
  const project = join(folder, 'project');
  const { functions, topics } = JSON.parse((await reins('export', '--agentforce', project, '--json')).stdout);
  assert.ok(functions.length > 0 && topics.length > 0);

  const { packageDirectories, sourceApiVersion } = JSON.parse(readFileSync(join(project, 'sfdx-project.json'), 'utf8'));
  const set = ComponentSet.fromSource(join(project, packageDirectories[0].path));
  Object.assign(set, { apiVersion: sourceApiVersion, sourceApiVersion });
  const output = { type: 'directory', outputDirectory: join(folder, 'metadata'), genUniqueDir: false };
  const { packagePath } = await new MetadataConverter().convert(set, 'metadata', output);

  const listed = await ComponentSet.fromManifest(join(packagePath, 'package.xml'));
  assert.deepEqual(
    [...listed].map(({ type, fullName }) => `${type.name} ${fullName}`).sort(),
    [...functions.map((name) => `GenAiFunction ${name}`), ...topics.map((name) => `GenAiPlugin ${name}`)].sort(),
  );
  const files = [
    ...topics.map((name) => `genAiPlugins/${name}.genAiPlugin`),
    ...functions.flatMap((name) =>
      [`${name}.genAiFunction-meta.xml`, 'input/schema.json', 'output/schema.json'].map(
        (file) => `genAiFunctions/${name}/${file}`,
      ),
    ),
  ];
  assert.deepEqual(
    files.filter((file) => !existsSync(join(packagePath, file))),
    [],
  );
});
