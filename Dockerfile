FROM python:3.13-slim-trixie AS build
RUN python -m venv /opt/cluckwork
WORKDIR /source
COPY pyproject.toml constraints.txt README.md ./
COPY migrations migrations
COPY src src
RUN /opt/cluckwork/bin/pip install --no-cache-dir --constraint constraints.txt .

FROM python:3.13-slim-trixie
# For backups and restores. It matches the Postgres in compose.yaml.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends postgresql-client-17 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home cluckwork \
    && install --directory --owner=cluckwork --mode=700 /var/lib/cluckwork
COPY --from=build /opt/cluckwork /opt/cluckwork
ENV PATH=/opt/cluckwork/bin:$PATH CLUCKWORK_DATA_DIR=/var/lib/cluckwork
VOLUME /var/lib/cluckwork
USER cluckwork
WORKDIR /home/cluckwork
EXPOSE 8000
HEALTHCHECK --start-period=30s \
    CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/readyz')"]
ENTRYPOINT ["cluckwork"]
CMD ["serve", "--host", "0.0.0.0"]
