# The API needs a key, as it listens beyond its container's loopback. Put one into .env first:
#   echo "ALIGNER_API_KEYS=$(openssl rand -hex 24)" > .env

x-aligner: &aligner
  build: .
  init: true
  restart: unless-stopped
  stop_grace_period: 15s # keep it 5 s or more above ALIGNER_GRACE_SECONDS
  # Any ALIGNER_* setting may go into this file.
  env_file:
    - path: .env
      required: false
  # The image keeps ALIGNER_CACHE, HF_HOME and NUMBA_CACHE_DIR under /models, and ALIGNER_HOME at /data.
  volumes:
    - models:/models
    - data:/data

services:
  api:
    <<: *aligner
    environment:
      ALIGNER_WORKER: "false"
      ALIGNER_API_KEYS: ${ALIGNER_API_KEYS:-}
    ports:
      - "127.0.0.1:${PORT:-8000}:8000"

  worker:
    <<: *aligner
    command: ["aligner", "worker"]
    healthcheck:
      disable: true # the image's check asks the API, and a worker listens on no port

volumes:
  models:
  data:
