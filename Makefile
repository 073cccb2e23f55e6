PYTHON ?= python3
VENV ?= .venv
# Further requirements for the test environment, such as "protobuf==6.33.*".
PINS ?=
FUZZ_SECONDS ?= 120

BIN := $(VENV)/bin
PYTEST := "$(BIN)/pytest" -q -n auto --dist loadfile

.PHONY: demo test lint unit test-slow conformance bench fuzz generate

demo: $(VENV)/.base
	"$(BIN)/frozenpb" generate -I protos -o generated --grpc
	"$(BIN)/python" -m examples.tour

test: lint unit

lint: $(VENV)/.test
	"$(BIN)/ruff" check .
	"$(BIN)/black" --check --quiet .
	"$(BIN)/mypy"

unit: $(VENV)/.test
	$(PYTEST) -m "not slow"

test-slow: $(VENV)/.test
	$(PYTEST) -m slow

conformance: $(VENV)/.test
	"$(BIN)/python" tests/conformance/run.py

bench: $(VENV)/.bench
	"$(BIN)/python" -m benchmarks $(ARGS)

fuzz: $(VENV)/.test $(VENV)/.fuzz
	HYPOTHESIS_PROFILE=long "$(BIN)/pytest" -q -n auto --timeout 0 tests/test_properties.py tests/test_against_java.py
	for target in binary text json streams; do \
		PYTHONPATH=tests "$(BIN)/python" -m fuzz $$target -max_total_time=$(FUZZ_SECONDS) || exit 1; \
	done

generate: $(VENV)/.base
	"$(BIN)/python" -m protoc_gen_frozenpb.well_known runtime
	"$(BIN)/frozenpb" generate -I protos -o generated --grpc

$(VENV)/.base: pyproject.toml
	$(PYTHON) -m venv "$(VENV)"
	"$(BIN)/python" -m pip install --quiet --disable-pip-version-check -e . $(PINS)
	touch $@

# One stamp for each extra in pyproject.toml.
$(VENV)/.test $(VENV)/.bench $(VENV)/.fuzz: $(VENV)/.%: $(VENV)/.base
	"$(BIN)/python" -m pip install --quiet --disable-pip-version-check -e ".[$*]" $(PINS)
	touch $@
