# The only prerequisite is micromamba, mamba or conda.
CONDA ?= $(firstword $(shell command -v micromamba || command -v mamba || command -v conda) $(MAMBA_EXE) $(CONDA_EXE))
ENV := $(CURDIR)/.conda
RUN := PATH="$(ENV)/bin:$$PATH"
PIP_INSTALL := -m pip install --quiet --no-build-isolation --no-deps --root-user-action=ignore
R_PACKAGES := Metrics ie2misc DTWBI jsonlite
# For the atlas's other libraries, and for the classes that users' own functions take.
MORE_R_PACKAGES := yardstick MLmetrics forecast mlr3measures hydroGOF caret zoo data.table tibble dplyr pROC
# Through conda's `run`, which sets up the compilers.
INSTALL_R := "$(CONDA)" run --prefix "$(ENV)" Rscript --vanilla scripts/install_r_packages.R
CREATE := "$(CONDA)" create --quiet --override-channels --channel conda-forge --prefix
WINDOWS_TESTS := $(wildcard $(foreach name,child sending textbook score rng,tests/test_$(name).py))
export CONDA_ALWAYS_YES := true
export MAMBA_ALWAYS_YES := true

.PHONY: check test test-all test-oldest test-windows lint mutants fault-rates bench docs sign-off-picture r-packages more-r-packages

check: .conda/installed
	@$(RUN) rparity check

test: r-packages
	$(RUN) pytest -n auto --within-r-packages "$(R_PACKAGES)"

# With CI=true, a test that would be skipped fails.
test-all: export CI := true
test-all: test
	$(MAKE) more-r-packages
	$(RUN) pytest -n auto --beyond-r-packages "$(R_PACKAGES)"

lint: .conda/installed
	$(RUN) ruff check .
	$(RUN) ruff format --check .
	$(RUN) mypy --strict
	$(RUN) mypy --strict --platform win32
	$(RUN) mypy --strict scripts/mutate.py scripts/mutate_verdict.py
	$(RUN) MYPYPATH=evidence/corpus mypy --strict evidence/*.py evidence/corpus/*.py
	$(RUN) python -m pip check

mutants: .conda/installed
	$(RUN) python scripts/mutate_verdict.py
	$(RUN) python scripts/mutate.py

fault-rates: r-packages
	$(RUN) python evidence/fault_rates.py --jobs 2 $(NAMES)

bench: more-r-packages
	@$(RUN) python benchmarks/run.py $(TABLES)

docs: .conda/installed
	$(RUN) rparity atlas docs --format markdown

# The README's picture: the top of the example's sign-off page. Run it in a clean checkout. It needs Chromium.
sign-off-picture: .conda/installed
	cd examples/airquality && page="$$(mktemp -d)/page.html" && $(RUN) rparity verify --format html --output "$$page" && \
		chromium --headless --hide-scrollbars $(CHROMIUM_FLAGS) --window-size=900,830 \
		--screenshot="$(CURDIR)/docs/sign-off.png" "file://$$page"

# Without R, on the oldest Python and the oldest main libraries that pyproject.toml allows.
test-oldest:
	test -d .conda-oldest || $(CREATE) "$(ENV)-oldest" \
		python=3.11 numpy=2.0 pandas=2.2 pyarrow=16 msgspec=0.20 python-calamine rdata cloudpickle psutil jinja2 latex2mathml tqdm \
		pip hatchling python-build pytest pytest-xdist hypothesis openpyxl
	.conda-oldest/bin/python $(PIP_INSTALL) --force-reinstall .
	.conda-oldest/bin/python -m pip check
	CI= .conda-oldest/bin/python -m pytest -n auto -q -r fE

# The process layer and errmetrics, on a Windows Python under Wine. Tests that need pandas or R are skipped.
test-windows:
	@command -v wine >/dev/null || { echo "Install Wine first. On Debian: apt-get install wine wine64"; exit 2; }
	test -f .conda-windows/python.exe || CONDA_SUBDIR=win-64 CONDA_OVERRIDE_WIN=10 $(CREATE) "$(ENV)-windows" \
		python=3.13 numpy cloudpickle psutil pytest hypothesis
	CI= scripts/wine_python.sh .conda-windows -m pytest -q -r fE -p no:cacheprovider $(WINDOWS_TESTS)

r-packages: .conda/installed
	@echo "Any R packages that are missing will now be built from CRAN: 49 in all, once, in about 3 minutes on two cores."
	$(INSTALL_R) $(R_PACKAGES)

more-r-packages: r-packages
	@echo "Any further ones that are missing come next: about 80, once, in about 5 minutes on two cores."
	$(INSTALL_R) $(MORE_R_PACKAGES)

.conda/built: environment.yml
	@test -n "$(CONDA)" || { echo "Install micromamba, mamba or conda first. With Python alone: pip install . && rparity check"; exit 2; }
	"$(CONDA)" env $(if $(wildcard .conda/conda-meta),update,create) --quiet --prefix "$(ENV)" --file environment.yml
	@touch $@

.conda/installed: .conda/built pyproject.toml
	$(RUN) python $(PIP_INSTALL) --editable .
	@touch $@
