# The development environment; `make check` builds it in .conda/.
# R packages are not listed: they come from CRAN (scripts/install_r_packages.R).
name: rparity
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.13
  - pip
  - r-base=4.5
  - rpy2>=3.6
  # What R packages compile against
  - pkg-config
  - zlib
  - libxml2-devel
  - liblzma-devel
  # rparity's own dependencies, as in pyproject.toml
  - numpy>=2
  - pandas>=2.2
  - pyarrow
  - python-calamine
  - openpyxl
  - rdata
  - msgspec
  - cloudpickle
  - psutil
  - jinja2
  - tqdm
  - latex2mathml
  # Libraries that are compared or timed, never required
  - scikit-learn
  - statsmodels
  - utilsforecast
  - polars
  # Build, test and lint
  - hatchling
  - editables
  - python-build
  - pytest
  - pytest-xdist
  - hypothesis
  - markdown-it-py
  - ruff
  - mypy
  - pandas-stubs
  - types-psutil
  - types-tqdm
