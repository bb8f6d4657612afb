# PostgreSQL and both services. docs/operations.md says how to start it.
name: freshet

# Every setting in .env reaches both services, but for DATABASE_URL and the addresses here, which join the containers.
x-settings: &settings
  DATABASE_URL: postgres://freshet@postgres/freshet
  # Apart from the URL, it may hold any character.
  PGPASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
  FRESHET_HOST: 0.0.0.0
  FRESHET_PORT: "8080"
  FRESHET_COLLECTOR_PORT: "8081"
  FRESHET_COLLECTOR_URL: http://collector:8081
  FRESHET_ADMIN_TOKEN: ${FRESHET_ADMIN_TOKEN:?set it in .env}
  FRESHET_READ_TOKEN: ${FRESHET_READ_TOKEN:-}
  FRESHET_PUBLIC_URL: ${FRESHET_PUBLIC_URL:-http://localhost:${FRESHET_PORT:-8080}}

# The user, who is not root, and the health check come from the Dockerfile.
x-service: &service
  build: .
  env_file:
    - path: .env
      required: false
  environment: *settings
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
    # In .env, these two say where the port is published.
    ports:
      - host_ip: ${FRESHET_HOST:-127.0.0.1}
        published: ${FRESHET_PORT:-8080}
        target: 8080

  collector:
    <<: *service
    command: [serve, collector]
    environment:
      <<: *settings
      # Frees the bodies of polls sooner. It takes the place of any in .env.
      NODE_OPTIONS: --max-semi-space-size=4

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
