# Put POSTGRES_PASSWORD in a .env file beside this one, then: docker compose up --detach
services:
  cluckwork:
    build: .
    restart: unless-stopped
    environment:
      CLUCKWORK_DATABASE_URL: postgresql://cluckwork@postgres/cluckwork
      PGPASSWORD: ${POSTGRES_PASSWORD:?Choose a password for Postgres}
      CLUCKWORK_PUBLIC_URL: ${CLUCKWORK_PUBLIC_URL:-http://127.0.0.1:8000}
      # The port is published on loopback only, so callers from this range are the host's proxy.
      CLUCKWORK_TRUSTED_PROXIES: ${CLUCKWORK_TRUSTED_PROXIES:-172.16.0.0/12}
      CLUCKWORK_SMTP_URL: ${CLUCKWORK_SMTP_URL:-}
      CLUCKWORK_MAIL_FROM: ${CLUCKWORK_MAIL_FROM:-}
    volumes:
      - cluckwork:/var/lib/cluckwork # The automatic backups are in backups/ here.
    ports:
      - 127.0.0.1:8000:8000
    stop_grace_period: 30s
    depends_on:
      postgres:
        condition: service_healthy

  postgres:
    image: postgres:17
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: cluckwork
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Choose a password for Postgres}
    volumes:
      - books:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, since the image's first-run server listens on its socket alone.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=cluckwork]
      interval: 2s
      retries: 30

volumes:
  books:
  cluckwork:
