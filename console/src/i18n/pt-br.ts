export const files = import.meta.glob('../*/locales/pt-BR.json', { eager: true, import: 'default' });
