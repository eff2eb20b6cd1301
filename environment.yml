# What ./dev installs into .deps. SPIRV-Tools and SPIRV-Headers must be of one release.
name: spirv-analyzer
channels:
  - conda-forge
  - nodefaults
dependencies:
  - spirv-tools=2026.2
  - spirv-headers=1.4.350
  - jansson
  - libuv
  - libpng
  - sysroot_linux-64=2.28 # the oldest glibc that the packages run on
  - cmake
  - ninja
  - pkg-config
  # For the tests and the linters.
  - check
  - glslang
  - nvim>=0.11
  - python=3.11
  - ruff
