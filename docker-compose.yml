# Copy .env.example to .env and fill in its secrets first. See docs/running.md.
x-tidings: &tidings
  build: .
  init: true
  env_file: .env
  environment:
    DATABASE_URL: postgres://tidings:${POSTGRES_PASSWORD:?set it in .env}@postgres/tidings
    REDIS_URL: redis://redis:6379/0
  restart: unless-stopped
  stop_grace_period: 50s
  depends_on:
    release: {condition: service_completed_successfully}
    redis: {condition: service_started}

services:
  release:
    <<: *tidings
    command: python manage.py release
    restart: "no"
    depends_on:
      postgres: {condition: service_healthy}

  web:
    <<: *tidings
    command: python manage.py web
    ports: ["127.0.0.1:8000:8000"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/readyz')"]
      interval: 10s

  worker:
    <<: *tidings
    command: python manage.py worker

  beat:
    <<: *tidings
    command: python manage.py beat

  grpc:
    <<: *tidings
    command: python manage.py grpc
    ports: ["127.0.0.1:9090:9090"]

  # Its clients are not on its loopback, so they need TLS or a trusted network. See docs/smtp.md.
  smtp:
    <<: *tidings
    command: python manage.py smtp
    ports: ["127.0.0.1:2525:2525"]

  # Needs TIDINGS_INTAKE_URL in .env: docker compose --profile broker up
  consume:
    <<: *tidings
    command: python manage.py consume
    profiles: [broker]

  postgres:
    image: postgres:17
    command: postgres -c max_connections=500
    restart: unless-stopped
    environment:
      POSTGRES_USER: tidings
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=tidings]
      interval: 2s
      retries: 30

  redis:
    image: redis:7
    command: [redis-server, --save, ""]
    restart: unless-stopped

volumes:
  postgres:
