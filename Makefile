PYTHON ?= python3
BIN := .venv/bin

.PHONY: setup report prove test lint test-ties test-install test-oldest bench mutation searches experiments

setup: .venv/installed

.venv/checker: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable .
	touch $@

.venv/installed: .venv/checker
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[neural,cluster,dev]'
	touch $@

report: .venv/checker
	$(BIN)/regretcheck report --out report

# Needs Coq: see docs/proofs.md.
prove: .venv/checker
	$(BIN)/regretcheck prove --build build/coq

test-ties: setup prove
	COQ_BUILD=build/coq $(BIN)/pytest -q tests/proofs/planted.py

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

test: lint
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -q --numprocesses auto --dist loadgroup

test-install:
	PYTHON=$(PYTHON) .ci/install

test-oldest:
	PYTHON=$(PYTHON) .ci/oldest

# The peers live in an environment of their own, so that they never reach the tests.
.venv-bench/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv-bench
	.venv-bench/bin/pip install --quiet --constraint constraints.txt --editable '.[neural,bench]'
	touch $@

bench: .venv-bench/installed
	.venv-bench/bin/python -m benchmarks

# On a copy. mutmut leaves decorated functions alone, so the copy loses its caches.
mutation: setup
	$(BIN)/pip install --quiet --constraint constraints.txt 'mutmut>=3.10'
	mkdir -p build/mutation
	cp -R algorithms/regretlab tests build/mutation
	cp tests/mutation/mutmut.toml build/mutation/pyproject.toml
	sed '/^@lru_cache/d' algorithms/regretlab/langevin/chebyshev.py > build/mutation/regretlab/langevin/chebyshev.py
	cd build/mutation && OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 ../../$(BIN)/mutmut run && ../../$(BIN)/mutmut results

# Searches each statement that is open or holds. It goes on from the record in proofs_notes.
searches: setup
	$(BIN)/python -m benchmarks.fuzz_campaign

# Records the published experiments at full scale, which takes hours. It goes on from build/experiments.
# NAME.PROFILE is a further reading of NAME.
EXPERIMENTS ?= lmc-linear lmc-linear-changing lmc-magic lmc-quadratic lmc-shuttle lmc-mushroom lmc-logistic
experiments: $(EXPERIMENTS:%=record-%)

record-%: .venv/checker
	$(BIN)/regretcheck reproduce $(basename $*) --profile $(or $(subst .,,$(suffix $*)),full) \
		--record --out build/experiments/$*
	cp build/experiments/$*/regret.png docs/images/experiments/$*.png
