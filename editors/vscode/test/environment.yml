# The VS Code that the tests drive.
name: code-server
channels:
  - conda-forge
  - nodefaults
dependencies:
  - code-server=4.114
