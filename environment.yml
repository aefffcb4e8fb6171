# Python and Pango in a folder of the user's own, so that no administrator is needed.
# From this folder: conda env create --file environment.yml
name: logitcheck
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11,<3.15  # CleverCSV has no wheel for 3.15, and building it needs a compiler
  - pip
  # It brings Pango, which no wheel holds. pip adds the other libraries from pyproject.toml.
  - weasyprint>=69,<71
  - pip:
      - .
