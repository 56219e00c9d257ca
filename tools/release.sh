#!/usr/bin/env bash
# tools/release.sh: builds a static minikafka for Linux on x86-64, packs it with the docs under
# build-static/, and prints the tarball's path.
set -euo pipefail
cd "$(dirname "$0")/.."

if [[ $(uname -sm) != "Linux x86_64" ]]; then
  echo "A release is built on Linux for x86-64, and this is $(uname -sm)." >&2
  exit 1
fi
tools/packages.sh build static
tools/build.sh static minikafka

name=$(build-static/minikafka --version | tr ' ' -)-linux-x86_64
folder=build-static/$name
rm -rf "$folder"
mkdir -p "$folder/licences"
strip -o "$folder/minikafka" build-static/minikafka
cp -r README.md docs "$folder"
# Of the libraries that are inside it.
for notice in /usr/share/doc/{libc6,libstdc++6,libfmt-dev,libspdlog-dev,zlib1g,liblz4-1,libzstd1,libsnappy-dev,libedit2,libtinfo6,libbsd0,libmd0}/copyright; do
  cp "$notice" "$folder/licences/$(basename "$(dirname "$notice")").txt"
done
tar --create --gzip --owner=0 --group=0 --file "$folder.tar.gz" --directory build-static "$name"
echo "$folder.tar.gz"
