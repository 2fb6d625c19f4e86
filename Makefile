PYTHON ?= $(shell python3.11 -c 'print("python3.11")' 2>/dev/null || echo python3)
PORT ?= 8000
BIN := .venv/bin
# The tests of a file share installs, so each file stays on one xdist worker.
PYTEST := $(BIN)/pytest -q -n auto --dist loadfile --no-loadscope-reorder $(PYTEST_FLAGS)
SLOW := slow or needs
COMPILE := $(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate
# Checks load the settings; this keeps them away from the data of a real install.
SCRATCH := DATABASE_URL= REDIS_URL= TIDINGS_DATA_DIR=.venv/scratch
SCHEMA := $(SCRATCH) $(BIN)/python manage.py spectacular --validate --fail-on-warn

.PHONY: install run test test-all test-slow test-production lint schema proto pins bench chaos

install: .venv/dev.installed

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/%.installed: requirements/%.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -r $<
	touch $@

run: .venv/base.installed
	exec $(BIN)/python manage.py up --port $(PORT)

test: install
	$(PYTEST) -m 'not ($(SLOW))'

# One part at a time, even under `make -j`, because each uses every core.
test-all: install
	@$(MAKE) --no-print-directory --keep-going -j1 test test-slow test-production

test-slow: install
	$(PYTEST) -m '$(SLOW)'

# Each install starts several processes per core, so the workers are limited.
test-production: install
	$(PYTEST) --production --maxprocesses 6

lint: install
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(SCRATCH) $(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(SCRATCH) $(BIN)/python manage.py makemigrations --check --dry-run
	$(SCHEMA) --file .venv/scratch/openapi.yaml
	@diff -u docs/openapi.yaml .venv/scratch/openapi.yaml || { echo 'Run `make schema`.'; exit 1; }

schema: install
	$(SCHEMA) --file docs/openapi.yaml

proto: install
	cd notifications/intake/rpc && $(CURDIR)/$(BIN)/python -m grpc_tools.protoc -I. -otidings.binpb tidings.proto

pins: install
	$(COMPILE) requirements/base.in -o requirements/base.txt
	$(COMPILE) requirements/base.txt requirements/dev.in -o requirements/dev.txt

bench: install
	$(BIN)/python -m benchmarks $(BENCH_FLAGS)

chaos: install
	$(BIN)/python -m tests.chaos $(CHAOS_FLAGS)
