FROM python:3.11-bookworm AS build
WORKDIR /src
# Left unset, this takes the Makefile's default.
ARG TORCH_INDEX
COPY Makefile constraints-dev.txt ./
RUN make cpu-torch VENV=/opt/venv
COPY pyproject.toml README.md LICENSE ./
COPY aligner aligner
COPY app app
COPY examples examples
COPY models models
RUN /opt/venv/bin/pip install -c constraints-dev.txt .

FROM python:3.11-slim-bookworm
# New named volumes take their owner from these folders.
RUN useradd --create-home --uid 1000 aligner && install -d -o aligner -g aligner /models /data
COPY --from=build /opt/venv /opt/venv
ENV PATH=/opt/venv/bin:$PATH \
    PYTHONUNBUFFERED=1 \
    ALIGNER_CACHE=/models/converted \
    HF_HOME=/models/downloads \
    NUMBA_CACHE_DIR=/models/kernels \
    ALIGNER_HOME=/data
USER aligner
WORKDIR /data
EXPOSE 8000
# The first start downloads and converts the encoder. Unlike urllib, http.client ignores HTTP_PROXY.
HEALTHCHECK --start-period=15m --timeout=5s \
    CMD ["python", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8000); c.request('GET', '/health'); assert c.getresponse().status == 200"]
CMD ["aligner", "serve", "--host", "0.0.0.0", "--port", "8000"]
