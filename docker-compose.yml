# Set POLYSCREEN_PASSWORD and POLYSCREEN_TOKEN first, for instance in .env; see docs/deployment.md.
name: polyscreen

x-polyscreen: &polyscreen
  build: .
  restart: unless-stopped
  init: true
  environment: &environment
    POLYSCREEN_DATABASE_URL: postgresql://polyscreen@database/polyscreen
    PGPASSWORD: ${POLYSCREEN_PASSWORD:?choose a password}
    POLYSCREEN_BROKER_URL: redis://:${POLYSCREEN_PASSWORD:?choose a password}@broker/0
    POLYSCREEN_OPENALEX_KEY:
    POLYSCREEN_CONTACT_EMAIL:
  depends_on:
    migrations:
      condition: service_completed_successfully
    broker:
      condition: service_healthy

x-worker: &worker
  <<: *polyscreen
  stop_grace_period: 1m
  healthcheck:
    # A worker lists itself in the database for as long as it is connected.
    test: ["CMD-SHELL", "polyscreen status | grep -q \"@$$(hostname)\""]
    interval: 1m
    start_period: 1m

services:
  database:
    image: pgvector/pgvector:pg18
    restart: unless-stopped
    command: -c shared_buffers=1GB -c work_mem=64MB -c max_wal_size=4GB -c random_page_cost=1.1 -c jit=off
    shm_size: 3gb  # parallel index builds work in shared memory
    environment:
      POSTGRES_USER: polyscreen
      POSTGRES_PASSWORD: ${POLYSCREEN_PASSWORD:?choose a password}
    ports:
      - 127.0.0.1:${POLYSCREEN_DATABASE_PORT:-5432}:5432
    volumes:
      - database:/var/lib/postgresql
    healthcheck:
      test: ["CMD", "pg_isready", "--host=127.0.0.1", "--username=polyscreen"]
      interval: 5s
      start_period: 1m

  broker:
    image: valkey/valkey:9
    restart: unless-stopped
    # It saves nothing: workers rebuild the queues from the database.
    command: ["valkey-server", "--save", "", "--requirepass", "${POLYSCREEN_PASSWORD:?choose a password}"]
    environment:
      REDISCLI_AUTH: ${POLYSCREEN_PASSWORD:?choose a password}
    healthcheck:
      test: ["CMD-SHELL", "valkey-cli ping | grep -q PONG"]
      interval: 5s

  migrations:
    <<: *polyscreen
    command: ["migrate"]
    restart: "no"
    depends_on:
      database:
        condition: service_healthy

  worker:
    <<: *worker
    command: ["worker", "--queues", "${POLYSCREEN_CPU_QUEUES:-chemistry,models}"]

  gpu-worker:
    <<: *worker
    profiles: [gpu]
    command: ["worker", "--queues", "models"]
    deploy:
      resources:
        reservations:
          devices:
            - driver: nvidia
              count: 1
              capabilities: [gpu]

  scheduler:
    <<: *polyscreen
    command: ["beat"]
    healthcheck:
      test: ["CMD", "polyscreen", "sql", "SELECT 1"]
      interval: 1m

  web:
    <<: *polyscreen
    command: ["serve", "--host", "0.0.0.0", "--port", "8000"]
    environment:
      <<: *environment
      POLYSCREEN_TOKEN: ${POLYSCREEN_TOKEN:?choose a token for the web page}
    ports:
      - 127.0.0.1:${POLYSCREEN_WEB_PORT:-8000}:8000
    volumes:
      - web:/home/polyscreen
    healthcheck:
      test: ["CMD", "python", "-c", "import socket; socket.create_connection(('127.0.0.1', 8000))"]
      interval: 30s
      start_period: 1m

volumes:
  database:
  web:
