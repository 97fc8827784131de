# From the repository's root: docker build -f deploy/Dockerfile -t muddypoint .

# This version must be constraints.txt's.
FROM apache/beam_python3.11_sdk:2.79.0 AS beam

FROM python:3.11-slim-bookworm
COPY --from=beam /opt/apache/beam/boot /opt/apache/beam/boot

ARG ENCODER_OPTIONS=""
COPY . /opt/source
RUN pip install --no-cache-dir --constraint /opt/source/constraints.txt "/opt/source[kafka]" \
    && HF_HOME=/tmp/hub python /opt/source/deploy/copy_encoder.py /opt/encoder $ENCODER_OPTIONS \
    && cp /opt/source/deploy/worker_pool.py /opt/worker_pool.py \
    && rm -r /opt/source /tmp/hub

ENV MUDDYPOINT_ENCODER=/opt/encoder \
    HF_HUB_OFFLINE=1 \
    OPENBLAS_NUM_THREADS=1 \
    RUN_PYTHON_SDK_IN_DEFAULT_ENVIRONMENT=1

RUN useradd --uid 1000 --create-home muddypoint
USER 1000
WORKDIR /home/muddypoint

# Beam starts a worker by the entry point. For the command itself, run with --entrypoint muddypoint.
ENTRYPOINT ["/opt/apache/beam/boot"]
