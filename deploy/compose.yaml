# PostgreSQL, RabbitMQ, Temporal and S3 for garner on one machine. docs/operations.md says how to start and reach them.
# There are no default passwords, and every port is on loopback: Temporal's development server has no login at all.
name: garner

services:
  postgres:
    image: postgres:18
    environment:
      POSTGRES_USER: garner
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in deploy/.env}
    ports: ["127.0.0.1:5432:5432"]
    volumes: ["postgres:/var/lib/postgresql"]
    shm_size: 256m
    healthcheck:
      # By TCP, as a first start has a passing server on the socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=garner]
      interval: 5s
      retries: 24
    restart: unless-stopped

  rabbitmq:
    image: rabbitmq:4-management
    # The queues are stored under the host's name.
    hostname: rabbitmq
    environment:
      RABBITMQ_DEFAULT_USER: garner
      RABBITMQ_DEFAULT_PASS: ${RABBITMQ_PASSWORD:?set it in deploy/.env}
    ports: ["127.0.0.1:5672:5672", "127.0.0.1:15672:15672"]
    volumes: ["rabbitmq:/var/lib/rabbitmq"]
    healthcheck:
      # rabbitmq-diagnostics would run as root, and could make a cookie file that the server cannot read.
      test: [CMD, bash, -c, ": </dev/tcp/127.0.0.1/5672"]
      interval: 5s
      retries: 24
    restart: unless-stopped

  temporal:
    image: temporalio/temporal:1.9.1
    command: [server, start-dev, --ip=0.0.0.0, --db-filename=/home/temporal/temporal.db]
    ports: ["127.0.0.1:7233:7233", "127.0.0.1:8233:8233"]
    volumes: ["temporal:/home/temporal"]
    healthcheck:
      test: [CMD, temporal, operator, cluster, health, --address=127.0.0.1:7233]
      interval: 5s
      retries: 24
    restart: unless-stopped

  s3:
    image: chrislusf/seaweedfs:4.46
    command: [mini, -dir=/data, -admin.ui=false, -webdav=false, -master.telemetry=false]
    environment:
      AWS_ACCESS_KEY_ID: garner
      AWS_SECRET_ACCESS_KEY: ${S3_SECRET:?set it in deploy/.env}
      S3_BUCKET: garner
    ports: ["127.0.0.1:8333:8333"]
    volumes: ["s3:/data"]
    restart: unless-stopped

volumes:
  postgres:
  rabbitmq:
  temporal:
  s3:
