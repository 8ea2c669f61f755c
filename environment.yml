# The course for conda, mamba and micromamba. Create it from this folder.
# Only Python comes from conda-forge, whose own builds of the libraries give other numbers.
# A test keeps the versions in step with uv.lock.
name: metricwise
channels:
  - conda-forge
dependencies:
  - python=3.15
  - pip
  - pip:
      - beautifulsoup4==4.15.0
      - charset-normalizer==3.5.3
      - fairlearn==0.16.0
      - filelock==4.7.0
      - hypothesis==6.179.0
      - imbalanced-learn==0.14.2
      - ipykernel==7.4.0
      - ipython==9.19.1
      - jinja2==3.1.6
      - jupyter-client==8.10.0
      - jupyterlab==4.7.1
      - lazy-loader==0.6
      - math-core==0.9.0
      - matplotlib==3.11.2
      - mistune==3.4.0
      - nbclient==0.11.0
      - nbformat==5.11.1
      - nbval==0.11.0
      - numpy==2.6.0
      - openpyxl==3.1.5
      - packaging==26.4
      - pandas==3.1.2
      - papermill==2.7.0
      - pillow==13.1.0
      - psutil==7.2.2
      - pyarrow==27.0.0
      - pygments==3.0.0
      - pytest-xdist==3.9.0
      - pytest==9.2.0
      - python-calamine==0.12.0
      - pyyaml==6.0.5
      - scikit-learn==1.9.1
      - scipy==1.18.1
      - skrub==0.11.0
      - statsmodels==0.15.0
      - threadpoolctl==3.8.0
      - tqdm==4.70.2
      - xgboost-cpu==3.4.1; sys_platform != "darwin"
      - xgboost==3.4.1; sys_platform == "darwin"
      - -e .
