PYTHON ?= python3
VENV ?= .venv
# Further requirements for the test environment, such as "protobuf==6.33.*".
PINS ?=
FUZZ_SECONDS ?= 120

.DEFAULT_GOAL := demo
# The targets share one environment and one set of binaries.
.NOTPARALLEL:

BIN := $(VENV)/bin
PYTEST := "$(BIN)/pytest" -q -n auto --dist loadfile

.PHONY: codec demo test lint unit test-slow conformance bench fuzz generate

# Compiles only after a change. FROZENPB_CODEC=interpreted removes the binaries instead.
codec: $(VENV)/.base
	"$(BIN)/python" runtime/build_codec.py

demo: codec
	"$(BIN)/frozenpb" generate -I protos -o generated --grpc
	"$(BIN)/python" -m examples.tour

test: lint unit

lint: $(VENV)/.test
	"$(BIN)/ruff" check .
	"$(BIN)/black" --check --quiet .
	"$(BIN)/mypy"
	"$(BIN)/lint-imports" --no-cache

unit: $(VENV)/.test codec
	$(PYTEST) -m "not slow"

test-slow: $(VENV)/.test codec
	$(PYTEST) -m slow

conformance: $(VENV)/.test codec
	"$(BIN)/python" tests/conformance/run.py

bench: export FROZENPB_CODEC ?= compiled
bench: $(VENV)/.bench codec
	"$(BIN)/python" -m benchmarks $(ARGS)

# atheris is guided by what it sees of the source.
fuzz: export FROZENPB_CODEC ?= interpreted
fuzz: $(VENV)/.test $(VENV)/.fuzz codec
	HYPOTHESIS_PROFILE=long "$(BIN)/pytest" -q -n auto --timeout 0 \
		tests/codec/test_properties.py tests/codec/test_decoder.py tests/java/test_against_java.py
	for target in binary upb text json streams; do \
		PYTHONPATH=tests "$(BIN)/python" -m fuzz $$target -max_total_time=$(FUZZ_SECONDS) || exit 1; \
	done

generate: $(VENV)/.test codec
	"$(BIN)/python" -m protoc_gen_frozenpb.well_known runtime
	"$(BIN)/frozenpb" generate -I protos -o generated --grpc

$(VENV)/.base: pyproject.toml runtime/pyproject.toml
	$(PYTHON) -m venv "$(VENV)"
	"$(BIN)/python" -m pip install --quiet --disable-pip-version-check -e ".[compile]" $(PINS)
	touch $@

# One stamp for each extra in pyproject.toml.
$(VENV)/.test $(VENV)/.bench $(VENV)/.fuzz: $(VENV)/.%: $(VENV)/.base
	"$(BIN)/python" -m pip install --quiet --disable-pip-version-check -e ".[$*]" $(PINS)
	touch $@
