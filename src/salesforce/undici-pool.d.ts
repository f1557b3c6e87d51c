// The package's entry also loads fetch, WebSocket and its mocks, which takes several times as long as the pool alone.
declare module 'undici/lib/dispatcher/pool.js' {
  export { Pool as default } from 'undici';
}
