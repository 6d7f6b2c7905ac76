# Build it from the project's root folder: docker build -f deploy/Dockerfile -t pbem .
FROM python:3.11-slim-bookworm AS build
WORKDIR /source
COPY pyproject.toml requirements.lock README.md ./
COPY pbem pbem
COPY schemas schemas
COPY docs docs
RUN python -m venv /opt/pbem && /opt/pbem/bin/pip install --no-cache-dir --constraint requirements.lock '.[postgres]'

FROM python:3.11-slim-bookworm
RUN useradd --uid 10001 pbem && install -d -o pbem -m 700 /var/lib/pbem
COPY --from=build /opt/pbem /opt/pbem
USER 10001
WORKDIR /var/lib/pbem
VOLUME /var/lib/pbem
ENV PATH=/opt/pbem/bin:$PATH
ENV PBEM_DATA_DIR=/var/lib/pbem
ENV PBEM_HTTP_LISTEN=0.0.0.0:8080
ENV PBEM_LMTP_LISTEN=0.0.0.0:2424
ENV PBEM_SMTP_LISTEN=off
EXPOSE 8080 2424
HEALTHCHECK CMD ["python", "-c", "import urllib.request as u; u.urlopen('http://127.0.0.1:8080/healthz', timeout=10)"]
ENTRYPOINT ["pbem"]
CMD ["serve"]
