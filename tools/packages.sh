#!/usr/bin/env bash
# tools/packages.sh GROUP...: installs the Debian packages of these groups that are missing.
#   build  enough to run lessons      test  tests/run.sh
#   lint   tools/lint.sh              java  Apache Kafka and its Java client
#   clang  the presets `sanitize` and `fuzz`
#   headers  tools/site.sh            static  tools/release.sh
# Any other word is taken as a package's name.
set -euo pipefail

# Debian 12's unversioned Boost is too old. Later releases, and Ubuntu 24.04, have no 1.81.
boost() {
  local version=
  if grep -qs '^VERSION_CODENAME=bookworm$' /etc/os-release; then version=1.81; fi
  echo "libboost$version-dev libboost-program-options$version-dev libboost-json$version-dev"
}

packages_of() {
  case $1 in
    build)
      echo "g++ cmake ninja-build pkgconf $(boost) libfmt-dev libspdlog-dev libisal-dev" \
        "zlib1g-dev liblz4-dev libzstd-dev libsnappy-dev libedit-dev libmimalloc-dev"
      ;;
    headers) echo "cmake ninja-build $(boost) libfmt-dev" ;;
    static) echo libbsd-dev libmd-dev libncurses-dev ;;
    test) echo doctest-dev kcat procps ;;
    clang) echo clang-19 libclang-rt-19-dev ;;
    lint) echo clang-format-19 clang-tidy-19 shellcheck ;;
    java) command -v javac mvn | wc -l | grep -q 2 || echo default-jdk-headless maven ;;
    *) echo "$1" ;;
  esac
}

wanted=()
for group in "$@"; do
  read -ra names <<<"$(packages_of "$group")"
  wanted+=(${names[@]+"${names[@]}"})
done
[[ ${#wanted[@]} -gt 0 ]] || exit 0

if ! command -v apt-get >/dev/null; then
  # Nothing here can tell what is installed. CMake will name whatever it cannot find.
  [[ ! -x $(dirname "$0")/../build/minikafka ]] || exit 0
  cat >&2 <<END
This system has no apt. Install its equivalents of these Debian packages:
  ${wanted[*]}
Only Debian 12 has been tried. docs/cluster.md has ways that need no compiler.
END
  exit 0
fi

missing=()
for package in "${wanted[@]}"; do
  status=$(dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>/dev/null || true)
  [[ $status == installed* ]] || missing+=("$package")
done
[[ ${#missing[@]} -gt 0 ]] || exit 0

echo "Installing with apt: ${missing[*]}" >&2
as_root=(env DEBIAN_FRONTEND=noninteractive)
if [[ $EUID -ne 0 ]]; then
  if ! command -v sudo >/dev/null; then
    echo "That needs root, and there is no sudo. Ask for: apt-get install ${missing[*]}" >&2
    exit 1
  fi
  as_root=(sudo "${as_root[@]}")
fi
"${as_root[@]}" apt-get update -qq >&2
"${as_root[@]}" apt-get install -qq --yes --no-install-recommends "${missing[@]}" >&2
