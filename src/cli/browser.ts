import type { Env } from '../app/settings.ts';

/** Shows `url` in the desktop's browser, if this terminal is on a desktop. Print the address first. */
export async function openBrowser(url: string, env: Env): Promise<void> {
  const hasDesktop = process.platform !== 'linux' || env.DISPLAY || env.WAYLAND_DISPLAY || env.WSL_DISTRO_NAME;
  if (!hasDesktop || env.SSH_CONNECTION || env.CI) return;
  const { default: open } = await import('open');
  // The printed address serves where no browser starts.
  const opener = await open(url).catch(() => undefined);
  opener?.on('error', () => {});
}
