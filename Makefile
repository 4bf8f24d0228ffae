PYTHON ?= python3
PIP = -m pip install --quiet --disable-pip-version-check

.PHONY: demo test lint bench conformance minima oldest picture

demo: .venv/.base
	.venv/bin/svmloss explain samples/lecture.csv

test: .venv/.dev
	.venv/bin/python -m pytest

lint: .venv/.dev
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy

# make bench IMAGES=data_batch_1.bin ONLY="reading training"
bench: .bench/peers/.ready
	$(PYTHON) -m venv .bench/base && .bench/base/bin/python $(PIP) .
	$(PYTHON) -m venv .bench/fast && .bench/fast/bin/python $(PIP) ".[fast,plot]"
	$(PYTHON) benchmarks/run.py $(if $(IMAGES),--images "$(IMAGES)") $(if $(ONLY),--only $(ONLY))

conformance: .venv/.base .venv-conformance/.ready
	.venv-conformance/bin/python conformance/run.py .venv/bin/svmloss

minima: .venv/.base .venv-conformance/.ready
	.venv-conformance/bin/python conformance/minima.py .venv/bin/svmloss

# The tests at the lower bounds of pyproject.toml. PYTHON should be 3.10.
oldest:
	$(PYTHON) -m venv .venv-oldest
	sed -n 's/>=/==/gp' pyproject.toml | grep -E '^(dependencies|fast|plot) ' | grep -oE '[a-z]+==[0-9.]+' > .venv-oldest/bounds.txt
	.venv-oldest/bin/python $(PIP) -c .venv-oldest/bounds.txt -e ".[fast,plot,dev]"
	.venv-oldest/bin/python -m pytest

picture: .venv/.base
	.venv/bin/python docs/make_picture.py docs/explain.svg

.venv/.base: pyproject.toml
	$(PYTHON) -m venv .venv
	.venv/bin/python $(PIP) -e .
	.venv/bin/python -m compileall -q svmloss_cli
	touch $@

.venv/.dev: .venv/.base
	.venv/bin/python $(PIP) -e ".[fast,plot,dev]"
	touch $@

.bench/peers/.ready: benchmarks/requirements.txt
.venv-conformance/.ready: conformance/requirements.txt
.bench/peers/.ready .venv-conformance/.ready:
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/python $(PIP) -r $^
	touch $@
