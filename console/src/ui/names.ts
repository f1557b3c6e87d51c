/** `open_cases`, `AccountId` or `Serial_Number__c` as words. */
export function inWords(name: string): string {
  const words = name
    .replace(/__[cr]\b/g, '')
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .replace(/[_.-]+/g, ' ')
    .toLowerCase();
  return words.charAt(0).toUpperCase() + words.slice(1);
}
