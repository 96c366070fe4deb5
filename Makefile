# The only prerequisite is micromamba, mamba or conda.
CONDA ?= $(firstword $(shell command -v micromamba || command -v mamba || command -v conda) $(MAMBA_EXE) $(CONDA_EXE))
ENV := $(CURDIR)/.conda
RUN := PATH="$(ENV)/bin:$$PATH"
PIP_INSTALL := -m pip install --quiet --no-build-isolation --no-deps --root-user-action=ignore
R_PACKAGES := Metrics ie2misc DTWBI jsonlite yardstick MLmetrics forecast mlr3measures
export CONDA_ALWAYS_YES := true
export MAMBA_ALWAYS_YES := true

.PHONY: check test lint mutants test-oldest bench docs r-packages

check: .conda/installed
	@$(RUN) rparity check

test: r-packages
	$(RUN) pytest -n auto

lint: .conda/installed
	$(RUN) ruff check .
	$(RUN) ruff format --check .
	$(RUN) mypy --strict
	$(RUN) mypy --strict scripts/mutate.py
	$(RUN) python -m pip check

mutants: .conda/installed
	$(RUN) python scripts/mutate.py

bench: r-packages
	@$(RUN) python benchmarks/run.py $(TABLES)

docs: .conda/installed
	$(RUN) rparity atlas docs --format markdown

# Without R, on the oldest Python and the oldest main libraries that pyproject.toml allows.
test-oldest:
	test -d .conda-oldest || "$(CONDA)" create --quiet --prefix "$(ENV)-oldest" --override-channels --channel conda-forge \
		python=3.11 numpy=2.0 pandas=2.2 pyarrow=16 msgspec=0.20 python-calamine cloudpickle psutil jinja2 latex2mathml tqdm \
		pip hatchling python-build pytest pytest-xdist hypothesis openpyxl
	.conda-oldest/bin/python $(PIP_INSTALL) --force-reinstall .
	.conda-oldest/bin/python -m pip check
	CI= .conda-oldest/bin/python -m pytest -n auto -q -r fE

# Through conda's `run`, which sets up the compilers.
r-packages: .conda/installed
	@echo "Any R packages that are missing will now be built from CRAN: once, in about 5 minutes on two cores."
	"$(CONDA)" run --prefix "$(ENV)" Rscript --vanilla scripts/install_r_packages.R $(R_PACKAGES)

.conda/built: environment.yml
	@test -n "$(CONDA)" || { echo "Install micromamba, mamba or conda first. With Python alone: pip install . && rparity check"; exit 2; }
	"$(CONDA)" env $(if $(wildcard .conda/conda-meta),update,create) --quiet --prefix "$(ENV)" --file environment.yml
	@touch $@

.conda/installed: .conda/built pyproject.toml
	$(RUN) python $(PIP_INSTALL) --editable .
	@touch $@
