# The learner image. `questwalk image` builds it; `questwalk image --bootstrap` makes the same without a registry.
# packages.txt lists what comes from Debian, and runtimes.txt what comes from conda-forge, which has newer versions.
FROM mambaorg/micromamba:2 AS runtimes
USER root
COPY runtimes.txt /tmp/
RUN micromamba create --yes --always-copy --channel conda-forge --prefix /opt/runtimes --file /tmp/runtimes.txt

FROM debian:trixie-slim
COPY --from=runtimes /opt/runtimes /opt/runtimes
COPY packages.txt setup.sh /tmp/definition/
RUN apt-get update \
    && DEBIAN_FRONTEND=noninteractive xargs -a /tmp/definition/packages.txt apt-get install -y --no-install-recommends \
    && sh /tmp/definition/setup.sh \
    && rm -r /tmp/definition /var/lib/apt/lists/*
