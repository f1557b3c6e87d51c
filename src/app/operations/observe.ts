import { ReinsError } from '../../core/errors.ts';
import { LOG_LEVELS, setLogLevel } from '../../core/log.ts';
import type { Env } from '../settings.ts';

/** Runs `work` with the logging and telemetry that `env` asks for. OpenTelemetry is not loaded unless it does. */
export async function withObservation<T>(env: Env, work: () => Promise<T>): Promise<T> {
  setLogLevel(levelOf(env));
  const endpoint = env.OTEL_SDK_DISABLED?.toLowerCase() !== 'true' && env.OTEL_EXPORTER_OTLP_ENDPOINT?.trim();
  if (!endpoint) return work();
  if (!/^https?:\/\//.test(endpoint) || !URL.canParse(endpoint)) {
    const next = "Set it to a collector's OTLP/HTTP address, such as http://localhost:4318.";
    throw new ReinsError('input', 'invalid_setting', 'OTEL_EXPORTER_OTLP_ENDPOINT is not an HTTP address.', next);
  }
  const end = (await import('./open-telemetry.ts')).startOpenTelemetry(endpoint);
  return work().finally(end);
}

function levelOf({ REINS_LOG_LEVEL: text }: Env): (typeof LOG_LEVELS)[number] {
  const level = LOG_LEVELS.find((name) => name === (text?.trim().toLowerCase() || 'info'));
  if (level) return level;
  const next = `Set it to one of: ${LOG_LEVELS.join(', ')}.`;
  throw new ReinsError('input', 'invalid_setting', `REINS_LOG_LEVEL is "${text}".`, next);
}
