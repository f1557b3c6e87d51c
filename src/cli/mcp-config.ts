import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Env, Settings } from '../app/settings.ts';

/** For each host: the key under which its file lists servers, and where that file is. */
export const HOSTS = {
  claude: { key: 'mcpServers', file: "claude_desktop_config.json, or a project's .mcp.json for Claude Code" },
  cursor: { key: 'mcpServers', file: '~/.cursor/mcp.json' },
  vscode: { key: 'servers', file: 'the file that "MCP: Open User Configuration" opens' },
};

/** On Linux, the approval page cannot open a window without these, and hosts do not pass them on. */
const DESKTOP = ['DISPLAY', 'WAYLAND_DISPLAY', 'XDG_RUNTIME_DIR', 'WSL_DISTRO_NAME'];
const PLAIN = ['ORG_URL', 'LOGIN_URL', 'CLIENT_ID', 'PUBLIC_URL'].map((name) => `REINS_${name}`);
const SECRET = ['ORG_TOKEN', 'CLIENT_SECRET', 'ENCRYPTION_KEY', 'DATABASE_URL'].map((name) => `REINS_${name}`);

interface Served {
  agent: string;
  record?: string | undefined;
  files?: string | undefined;
}

/** An entry that leans on no PATH, folder or variable of the host. `secrets` names those that it had to include. */
export function hostConfig(
  host: keyof typeof HOSTS,
  { agent, record, files }: Served,
  { home, profile }: Settings,
  env: Env,
): { config: object; secrets: string[] } {
  const flags = Object.entries({ record, files: files && resolve(files), profile });
  const carried = [...PLAIN, ...SECRET, ...DESKTOP].filter((name) => env[name]?.trim());
  const entry = {
    type: 'stdio',
    command: process.execPath,
    args: [
      // The build puts this file's code in dist/, beside the binary.
      fileURLToPath(new URL('cli.js', import.meta.url)),
      'mcp',
      agent,
      ...flags.flatMap(([flag, value]) => (value ? [`--${flag}`, value] : [])),
    ],
    env: {
      REINS_HOME: profile ? resolve(home, '../..') : home,
      ...Object.fromEntries(carried.map((name) => [name, env[name]])),
    },
  };
  return {
    config: { [HOSTS[host].key]: { [agent]: entry } },
    secrets: carried.filter((name) => SECRET.includes(name)),
  };
}
