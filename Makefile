PYTHON ?= python3
VENV ?= .venv
# Not read from the environment, where some systems put the machine's public name in HOST.
HOST = 127.0.0.1
PORT ?= 8000
# PyTorch's own site for CPU builds. Set it to nothing to leave that site alone.
TORCH_INDEX ?= https://download.pytorch.org/whl/cpu

BIN = $(VENV)/bin
INSTALLED = $(VENV)/.installed
PAGE_TOOLS = node_modules/.installed
HAS_GPU = nvidia-smi -L >/dev/null 2>&1
CPU_TORCH = $(BIN)/pip install --no-deps '$(shell grep '^torch==' constraints-dev.txt)+cpu'

.PHONY: serve test lint install cpu-torch

serve: install
	$(BIN)/aligner serve --host $(HOST) --port $(PORT)

# Without npm, only the accessibility test is skipped.
test: install $(if $(shell command -v npm),$(PAGE_TOOLS))
	$(BIN)/pytest

lint: install $(PAGE_TOOLS)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	node_modules/.bin/biome ci --error-on-warnings

install: $(INSTALLED)

$(INSTALLED): pyproject.toml constraints-dev.txt
	@$(MAKE) --no-print-directory cpu-torch
	$(BIN)/pip install -c constraints-dev.txt -e ".[dev$$($(HAS_GPU) && echo ,cuda)]"
	touch $@

# The page's linter, and the accessibility check of its tests. Serving needs neither, nor Node.js.
$(PAGE_TOOLS): package.json
	npm install --no-package-lock --no-audit --no-fund --ignore-scripts
	touch $@

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

# On Linux, plain pip takes a CUDA build of several GB. Without an NVIDIA GPU, look for the CPU build
# first: in pip's own sources, then on PyTorch's site.
cpu-torch: | $(BIN)/pip
	@[ "$$(uname)" != Linux ] || $(HAS_GPU) \
		|| $(CPU_TORCH) 2>/dev/null \
		|| { [ -n '$(TORCH_INDEX)' ] && $(CPU_TORCH) --index-url '$(TORCH_INDEX)' --retries 0 --timeout 10; } \
		|| echo "No CPU build of torch was found: pip will take its usual, larger one."
