# A whole cluster on one machine. docs/deployment.md says how to start it.

x-postgres: &postgres
  image: postgres:15
  user: postgres
  # Slots move between shards by logical replication.
  command: [postgres, -c, wal_level=logical, -c, shared_buffers=256MB]
  environment:
    POSTGRES_USER: rankshard
    POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?put it in .env, as docs/deployment.md shows}
  shm_size: 256mb
  healthcheck:
    # Over TCP, because the image's first start runs a passing server that takes only its socket.
    test: [CMD, pg_isready, -q, -h, 127.0.0.1, -U, rankshard]
    interval: 2s
    retries: 60
  stop_grace_period: 1m
  restart: unless-stopped

x-rankshard: &rankshard
  build: .
  init: true
  read_only: true
  # Import spools there, and export can write there. A volume, because those files can outgrow memory.
  volumes: [/tmp]
  cap_drop: [ALL]
  environment:
    RANKSHARD_INDEX_URL: postgres://rankshard:${POSTGRES_PASSWORD}@index/rankshard
    RANKSHARD_REDIS_URL: redis://:${REDIS_PASSWORD}@redis
    SHARD_1_URL: postgres://rankshard:${POSTGRES_PASSWORD}@shard-1/rankshard
    SHARD_2_URL: postgres://rankshard:${POSTGRES_PASSWORD}@shard-2/rankshard
    SHARD_3_URL: postgres://rankshard:${POSTGRES_PASSWORD}@shard-3/rankshard

services:
  index:
    <<: *postgres
    volumes: [index:/var/lib/postgresql/data]

  shard-1:
    <<: *postgres
    volumes: [shard-1:/var/lib/postgresql/data]

  shard-2:
    <<: *postgres
    volumes: [shard-2:/var/lib/postgresql/data]

  shard-3:
    <<: *postgres
    profiles: [spare]
    volumes: [shard-3:/var/lib/postgresql/data]

  redis:
    image: redis:7
    user: redis
    # It holds nothing worth keeping.
    command:
      - redis-server
      - --save
      - ""
      - --maxmemory
      - 256mb
      - --maxmemory-policy
      - volatile-ttl
      - --requirepass
      - ${REDIS_PASSWORD:?put it in .env, as docs/deployment.md shows}
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD}
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 2s
    restart: unless-stopped

  setup:
    <<: *rankshard
    # Once one of these two shards has been drained, init refuses, so migrate has the last word.
    # It needs every shard, and one that was added later may still be starting.
    entrypoint:
      - sh
      - -c
      - >-
        rankshard init --shard "$$SHARD_1_URL" "$$SHARD_2_URL";
        for try in $$(seq 30); do rankshard migrate && exit; sleep 2; done; exit 1
    depends_on:
      index: { condition: service_healthy }
      shard-1: { condition: service_healthy }
      shard-2: { condition: service_healthy }

  proxy:
    <<: *rankshard
    ports: ["127.0.0.1:${PROXY_PORT:-4100}:4100"]
    depends_on:
      setup: { condition: service_completed_successfully }
      redis: { condition: service_started }
    healthcheck:
      test:
        [CMD, node, -e, "fetch('http://127.0.0.1:4100/readyz').then(({ ok }) => process.exit(ok ? 0 : 1))"]
      interval: 5s
      start_period: 30s
    stop_grace_period: 30s
    restart: unless-stopped

volumes:
  index:
  shard-1:
  shard-2:
  shard-3:
