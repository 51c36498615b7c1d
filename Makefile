PYTHON ?= python3

.PHONY: setup system walk test lint

setup: system .venv/.installed

system:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 15) and "This needs Python 3.15 or later: make PYTHON=...")'
	@PYTHON=$(PYTHON) sh tools/install-packages.sh bwrap:bubblewrap git:git

.venv/.installed: pyproject.toml | system
	$(PYTHON) -m venv .venv
	.venv/bin/python -m pip install --quiet --disable-pip-version-check --editable '.[ai,allure,browser]' tox
	.venv/bin/python -m compileall -q pytest_questwalk
	touch $@

walk: setup
	@PYTHON=$(PYTHON) sh tools/install-packages.sh curl:curl jq:jq sqlite3:sqlite3
	.venv/bin/pytest --slice=all $(ARGS)

test: setup
	@PYTHON=$(PYTHON) sh tools/install-packages.sh curl:curl jq:jq sqlite3:sqlite3 ruby:ruby less:less
	@node -e 'process.exit(parseInt(process.versions.node) < 26 ? 1 : 0)' || { echo "The tests need Node.js 26 or later."; exit 1; }
	.venv/bin/tox -e tests -- $(ARGS)

lint: setup
	.venv/bin/tox -e lint
