import i18next from 'i18next';

export const LANGUAGES = { en: 'English', 'pt-BR': 'Português', es: 'Español' } as const;
export type Language = keyof typeof LANGUAGES;
type Values = Record<string, string | number>;

const STORAGE_KEY = 'reins-language';
const CATALOGS = { 'pt-BR': () => import('./pt-br.ts'), es: () => import('./es.ts') };

const baseOf = (tag: string): string | undefined => tag.split('-')[0];

/** Fixed for the life of the page, so `t` works anywhere, at the top of a module too. */
export const language: Language =
  [localStorage.getItem(STORAGE_KEY) ?? '', ...navigator.languages].flatMap((wanted) =>
    (Object.keys(LANGUAGES) as Language[]).filter((ours) => baseOf(ours) === baseOf(wanted)),
  )[0] ?? 'en';

/** For numbers and dates: the browser's own region, where it speaks the chosen language. */
export const locale = navigator.languages.find((tag) => baseOf(tag) === baseOf(language))?.split('@')[0] ?? language;

const files = language === 'en' ? {} : (await CATALOGS[language]()).files;
await i18next.init({
  lng: language,
  fallbackLng: false,
  keySeparator: false,
  nsSeparator: false,
  resources: { [language]: { translation: Object.assign({}, ...Object.values(files)) } },
});
document.documentElement.lang = language;

export function chooseLanguage(chosen: Language): void {
  localStorage.setItem(STORAGE_KEY, chosen);
  location.reload();
}

/** Write `english` as a string literal with `{{name}}` slots, so that the test of translations finds it. */
export function t(english: string, values: Values = {}): string {
  // Slots are filled in one pass, so that a record's name cannot bring a slot of its own.
  const template = i18next.t(english, { skipInterpolation: true });
  return template.replace(/\{\{(\w+)\}\}/g, (slot, name: string) => values[name]?.toLocaleString(locale) ?? slot);
}

/** `plural(n, '{{count}} row', '{{count}} rows')`. Both texts need a translation. */
export function plural(count: number, one: string, other: string, values: Values = {}): string {
  return t(count === 1 ? one : other, { count, ...values });
}
