PYTHON ?= python3
PIP = -m pip install --quiet --disable-pip-version-check
SCANNER = $(wildcard svmloss_cli/scanner/*.cpp svmloss_cli/scanner/*.h)
HEADERS = $$(.venv/bin/python -c "import sysconfig; print(sysconfig.get_path('include'))")
WARNINGS = -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror
COMPILE = $(CXX) -std=c++17 -O2 $(WARNINGS) -isystem $(HEADERS) -c -o /dev/null $(filter %.cpp,$(SCANNER))

.PHONY: demo test lint fuzz bench conformance minima oldest newest windows picture

demo: .venv/.base
	.venv/bin/svmloss explain samples/lecture.csv

test: .venv/.dev
	.venv/bin/python -m pytest -n auto

lint: .venv/.dev
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy
	$(COMPILE)
	$(COMPILE) -DOLD_LIBRARY

# make fuzz SECONDS=60. It needs Clang and its sanitizers.
SECONDS = 600
fuzz:
	mkdir -p build fuzz/corpus
	clang++ -std=c++17 -g -O1 -ffp-contract=off -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all $(FLAGS) fuzz/scanner.cpp -o build/fuzz
	build/fuzz fuzz/corpus -dict=fuzz/words.txt -max_len=300 -max_total_time=$(SECONDS) -artifact_prefix=build/

# make bench IMAGES=data_batch_1.bin ONLY="reading training" ROUNDS=21
bench: .bench/peers/.ready
	$(PYTHON) -m venv .bench/base && .bench/base/bin/python $(PIP) .
	$(PYTHON) -m venv .bench/extras && .bench/extras/bin/python $(PIP) ".[parquet,scipy]"
	$(PYTHON) benchmarks/run.py $(if $(IMAGES),--images "$(IMAGES)") $(if $(ONLY),--only $(ONLY)) $(if $(ROUNDS),--rounds $(ROUNDS))

conformance: .venv/.base .venv-conformance/.ready
	.venv-conformance/bin/python conformance/run.py .venv/bin/svmloss
	.venv-conformance/bin/python conformance/binary.py .venv/bin/svmloss
	.venv-conformance/bin/python conformance/solve.py .venv/bin/svmloss

minima: .venv/.dev .venv-conformance/.ready
	.venv-conformance/bin/python conformance/minima.py .venv/bin/svmloss

# These three get their own Python, with micromamba.
oldest:
	.ci/other-python oldest

newest:
	.ci/other-python newest

windows:
	.ci/windows

picture: .venv/.base
	.venv/bin/python docs/make_picture.py docs/explain.svg

.venv/.base: pyproject.toml $(SCANNER)
	$(PYTHON) -m venv .venv
	.venv/bin/python $(PIP) -e .
	.venv/bin/python -m compileall -q svmloss_cli
	touch $@

.venv/.dev: .venv/.base
	.venv/bin/python $(PIP) -e ".[parquet,excel,plot,scipy,dev]"
	touch $@

.bench/peers/.ready: benchmarks/requirements.txt
.venv-conformance/.ready: conformance/requirements.txt
.bench/peers/.ready .venv-conformance/.ready:
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/python $(PIP) -r $^
	touch $@
