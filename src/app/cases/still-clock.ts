/**
 * Runs `work` with the clock of the whole process standing at noon UTC on `day`. It has to be the whole process: the
 * practice org's formulas and a project's stand-ins read `Date` themselves. Timers go on as usual.
 */
export async function atNoonOf<T>(day: string, work: () => Promise<T>): Promise<T> {
  const running = Date;
  const noon = Date.parse(`${day}T12:00:00Z`);
  const now = (): number => noon;
  globalThis.Date = new Proxy(running, {
    construct: (target, args, subclass) => Reflect.construct(target, args.length > 0 ? args : [noon], subclass),
    get: (target, key) => (key === 'now' ? now : Reflect.get(target, key)),
  });
  try {
    return await work();
  } finally {
    globalThis.Date = running;
  }
}
