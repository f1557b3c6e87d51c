/** A library that adds a `<style>` element needs this, or the content security policy blocks the element. */
export const styleNonce = document.querySelector<HTMLElement>('meta[property="csp-nonce"]')?.nonce ?? '';
