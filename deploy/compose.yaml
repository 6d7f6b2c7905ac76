# Runs pbem and PostgreSQL in containers. Postfix and nginx run on the machine itself.
# Put the settings in a file named .env in this folder, as docs/hosting/deploying.md shows.
name: pbem

services:
  pbem:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    environment:
      PBEM_DATABASE_URL: postgresql://pbem:${DATABASE_PASSWORD:?letters and digits}@database/pbem
      PBEM_ADDRESS: ${PBEM_ADDRESS:?such as pbem@games.example.org}
      PBEM_SMTP_RELAY: ${PBEM_SMTP_RELAY:?such as smtps://USER:PASSWORD@HOST}
      PBEM_OPERATOR_ADDRESS: ${PBEM_OPERATOR_ADDRESS:-}
      PBEM_PUBLIC_URL: ${PBEM_PUBLIC_URL:-}
      PBEM_IMAP: ${PBEM_IMAP:-}
    ports:
      - 127.0.0.1:8080:8080
      - 127.0.0.1:2424:2424
    volumes:
      - data:/var/lib/pbem
    depends_on:
      database:
        condition: service_healthy
    restart: unless-stopped
    stop_grace_period: 30s
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

  database:
    image: postgres:15
    environment:
      POSTGRES_USER: pbem
      POSTGRES_PASSWORD: ${DATABASE_PASSWORD:?letters and digits}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=pbem]
      interval: 5s
    restart: unless-stopped

volumes:
  data:
  database:
