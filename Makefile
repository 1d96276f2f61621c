PYTHON ?= python3
BIN := .venv/bin
BENCH := .venv-bench
PEERS := stable-baselines3==2.9.2 torch==2.13.0 xcsf==1.5.0 reservoirpy==0.4.3 sentencepiece==0.2.3

# A sourced ROS installation must not mix with the ROS wheels in .venv.
ifdef ROS_DISTRO
unexport AMENT_PREFIX_PATH CMAKE_PREFIX_PATH LD_LIBRARY_PATH PYTHONPATH RMW_IMPLEMENTATION ROS_DISTRO
endif
unexport _ROS_WHEELS_BOOTSTRAP_COMPLETE
# Containers often set this, and without cached bytecode each node takes three times as long to start.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: help demo test lint lint-pages acceptance bench venv lock clean

help: ## List these targets
	@sed -n 's/^\([a-z-]*\):.*## /\1	/p' Makefile | expand -t 12

demo: venv ## Watch an agent learn the Small Loop; ARGS="..." adds options
	@if $(BIN)/python -c 'import importlib.util as u; exit(not u.find_spec("rclpy"))'; then \
		$(BIN)/eca demo $(ARGS); \
	else \
		echo "ROS 2 has no wheels for this platform, so this is the same run without the nodes:"; \
		echo "eca run small_loop --watch"; \
		$(BIN)/eca run small_loop --watch $(ARGS); \
	fi

test: lint ## Run the static checks and the tests; ARGS="..." goes to pytest
	$(BIN)/pytest -n auto -m "not acceptance" $(ARGS)

lint: venv ## Run only the static checks
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

lint-pages: node_modules ## Lint and type-check the pages' JavaScript; only this needs Node.js
	npm run --silent lint

node_modules: package-lock.json
	npm ci --no-audit --no-fund

acceptance: venv ## Run the long checks
	$(BIN)/pytest -m acceptance --timeout 3600 $(ARGS)

bench: venv ## Run the benchmarks, in an environment that also holds the peers
	@$(PYTHON) scripts/environment.py $(BENCH)
	$(BENCH)/bin/python -m pip install -qq --no-compile $(PEERS)
	$(BENCH)/bin/python -m benchmarks $(ARGS)

venv: ## Set up .venv, and rebuild the messages if they changed
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 10))' || \
		{ echo "Missing Python 3.10 or later. Name one with: make PYTHON=python3.12" >&2; exit 1; }
	@$(PYTHON) scripts/environment.py .venv

lock: ## Update requirements.lock and requirements-colcon.txt from pyproject.toml; ARGS=--upgrade moves the pins
	@test -x $(BIN)/uv || $(MAKE) venv
	sed -n '/^requires = /,/^]/s/^  "\(.*\)",$$/\1/p' pyproject.toml | \
		$(BIN)/uv pip compile - pyproject.toml --all-extras --group dev --universal \
		--python-version 3.10 --no-annotate --custom-compile-command "make lock" \
		--quiet --output-file requirements.lock $(ARGS)
	{ echo "# The libraries of pyproject.toml without its ROS wheels. Written by make lock."; \
		sed -n '/^dependencies = /,/^]/{/"ros-/d; s/^  "\(.*\)",$$/\1/p}' pyproject.toml; \
	} > requirements-colcon.txt

clean: ## Remove the environments, builds and caches; recorded runs stay
	rm -rf .venv $(BENCH) node_modules build dist *.egg-info .hypothesis .*_cache
	find . -name __pycache__ -prune -exec rm -rf {} +
