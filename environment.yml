# The conda route, for any system: conda env create, then conda activate pca.
# A test keeps this list in step with pyproject.toml.
name: pca
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - pip
  # The library
  - matplotlib-base>=3.9
  - narwhals>=2.0
  - numpy>=2.0
  - pandas>=2.2.2
  - psutil>=5.9.4
  - pyarrow>=16
  - scikit-learn>=1.6
  - scipy>=1.13
  - seaborn-base>=0.13.2
  - threadpoolctl>=3.5
  - tqdm>=4.66
  # The course
  - dask-core>=2024.8
  - distributed>=2024.8
  - ipython>=8.20
  - jupyterlab>=4.2
  - jupytext>=1.16
  # pcalib itself, the workbook reader and writer, and the tools for the book and the tests
  - pip:
      - -e .[course,book,test]
