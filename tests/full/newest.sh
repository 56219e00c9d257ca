#!/usr/bin/env bash
# The program and its tests build and pass with conda-forge's newest g++, Boost and other libraries
#
# Those stay in build-tools/newest. Remove that folder and build-newest/ to get newer ones.
set -euo pipefail
cd "$(dirname "$0")/../.."

if ! command -v micromamba >/dev/null; then
  echo "This suite needs micromamba on the PATH." >&2
  exit 1
fi
tools/packages.sh cmake ninja-build pkgconf kcat procps
prefix=$PWD/build-tools/newest
compiler=$prefix/bin/$(uname -m)-conda-linux-gnu-g++
if [[ ! -x $compiler ]]; then
  # Without the bound, the solver pairs the newest fmt with an old spdlog that has another inside.
  micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge "gxx_linux-$(uname -m | sed s/x86_//)" \
    libboost-devel fmt 'spdlog>=1.15' mimalloc isa-l zlib lz4-c zstd snappy libedit doctest
fi
"$compiler" --version | sed -n 1p
grep '^#define BOOST_LIB_VERSION' "$prefix/include/boost/version.hpp"

# A new compiler may bring a new warning, which is shown and fails nothing.
export PKG_CONFIG_LIBDIR=$prefix/lib/pkgconfig
cmake --preset tests -B build-newest --log-level=WARNING -DMINIKAFKA_WERROR=OFF \
  -DCMAKE_CXX_COMPILER="$compiler" -DCMAKE_PREFIX_PATH="$prefix" -DCMAKE_BUILD_RPATH="$prefix/lib" >/dev/null
ninja -C build-newest
ctest --test-dir build-newest --output-on-failure --no-tests=error \
  --parallel "$(getconf _NPROCESSORS_ONLN)"
