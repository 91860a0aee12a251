services:
  aligner:
    build: .
    init: true
    restart: unless-stopped
    ports:
      - "127.0.0.1:${PORT:-8000}:8000"
    # The image keeps ALIGNER_CACHE and HF_HOME under /models, and ALIGNER_HOME at /data.
    volumes:
      - models:/models
      - data:/data

volumes:
  models:
  data:
