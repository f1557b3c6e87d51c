/** The one version of Salesforce's API that Reins speaks. */
export const API_VERSION = '66.0';

export const API_ROOT = `/services/data/v${API_VERSION}`;

/** The full path of a resource given relative to the API version's root. Paths under `/services` stay as they are. */
export function apiPath(path: string): string {
  if (path.startsWith('/services/')) return path;
  return path.startsWith('/') ? API_ROOT + path : `${API_ROOT}/${path}`;
}
