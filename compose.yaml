# One node and its PostgreSQL. The settings come from .env; docs/operations.md lists them.
services:
  reins:
    build: .
    init: true
    restart: unless-stopped
    env_file: .env
    environment:
      REINS_DATABASE_URL: postgres://reins@postgres/reins
      PGPASSWORD: ${POSTGRES_PASSWORD:?Set it in .env}
      REINS_ENCRYPTION_KEY: ${REINS_ENCRYPTION_KEY:?Set it in .env, from openssl rand -base64 32}
      REINS_PUBLIC_URL: ${REINS_PUBLIC_URL:-http://localhost:4000}
    # Reins speaks plain HTTP, so only a proxy on this machine may reach it.
    ports: ["127.0.0.1:4000:4000"]
    # A write may take two minutes, and a node lets it finish.
    stop_grace_period: 150s
    volumes: ["home:/data"]
    depends_on:
      postgres: { condition: service_healthy }

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: reins
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it in .env}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, reins]
      interval: 2s
      retries: 30

volumes:
  home:
  database:
