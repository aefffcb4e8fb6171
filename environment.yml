# Python, Pango and Qt in a folder of the user's own, so that no administrator is needed.
# From this folder: conda env create --file environment.yml
name: logitcheck
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11,<3.14
  - pip
  # The libraries that need more than a wheel holds. pip adds the rest from pyproject.toml.
  - pyside6>=6.11
  - weasyprint>=69,<71
  - pip:
      - .
