# PostgreSQL and both services. docs/operations.md says how to start it.
name: freshet

x-settings: &settings
  DATABASE_URL: postgres://freshet:${POSTGRES_PASSWORD:?set it in .env}@postgres/freshet
  FRESHET_ADMIN_TOKEN: ${FRESHET_ADMIN_TOKEN:?set it in .env}
  FRESHET_READ_TOKEN: ${FRESHET_READ_TOKEN:-}
  FRESHET_PUBLIC_URL: ${FRESHET_PUBLIC_URL:-http://localhost:8080}

# The user, who is not root, and the health check come from the Dockerfile.
x-service: &service
  build: .
  restart: unless-stopped
  # Freshet gives up on draining after 15 seconds.
  stop_grace_period: 20s
  cap_drop: [ALL]
  depends_on:
    postgres:
      condition: service_healthy

services:
  feeds:
    <<: *service
    command: [serve, feeds]
    environment:
      <<: *settings
      FRESHET_COLLECTOR_URL: http://collector:8080
    ports:
      - 127.0.0.1:8080:8080

  collector:
    <<: *service
    command: [serve, collector]
    environment:
      <<: *settings
      # The port that the image's health check asks.
      FRESHET_COLLECTOR_PORT: "8080"

  postgres:
    image: postgres:17
    user: postgres
    restart: unless-stopped
    environment:
      POSTGRES_USER: freshet
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, which stays closed while the first start is still creating the database.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=freshet]
      interval: 5s
      start_period: 1m

volumes:
  postgres:
