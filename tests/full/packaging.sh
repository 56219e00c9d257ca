#!/usr/bin/env bash
# The installed program, the Debian packages, and the client in another CMake project
# It packages the folder in which $MINIKAFKA was built. FetchContent takes the last commit.
# shellcheck source=../cluster/lib.sh
source tests/cluster/lib.sh

tools/packages.sh build dpkg-dev file git
build=$(dirname "$MINIKAFKA")
cmake --install "$build" --prefix "$work/first" >/dev/null
mv "$work/first" "$work/prefix" # Nothing may remember where it was put.
cpack --config "$build/CPackConfig.cmake" -B "$work/debs" >/dev/null
for package in "$work"/debs/*.deb; do dpkg-deb --extract "$package" "$work/system"; done
assert_equal "the packages hold what an installation holds" \
  "$(cd "$work/prefix" && find . -type f | sort)" "$(cd "$work/system/usr" && find . -type f | sort)"
assert_exit "apt can satisfy their dependencies" 0 apt-get install --simulate "$work"/debs/*.deb

MINIKAFKA=$work/system/usr/bin/minikafka
depends=$(dpkg-deb --field "$work"/debs/minikafka_*.deb Depends)
for library in $(readelf --dynamic "$MINIKAFKA" | sed -n 's/.*(NEEDED).*\[\(.*\)\]/\1/p'); do
  owner=$(dpkg --search "*/$library" | grep -v lib32 | sed -n '1s/:.*//p')
  # A package may be asked for under another name that it provides.
  aliases=$(dpkg-query --show --showformat='${Package} ${Provides}\n' "$owner" | grep -o 'z\?lib[^ ,]*')
  assert_exit "the package asks for $library" 0 grep -qFx "$aliases" <(tr ' ' '\n' <<<"${depends//,/}")
done
assert_exit "the program holds no path into the checkout" 1 grep -q "$root/" "$MINIKAFKA"

mkdir "$work/elsewhere"
cd "$work/elsewhere"
assert_exit "it runs a lesson, and writes its page" 0 "$MINIKAFKA" run leader-crash --html lesson.html
assert_exit "the page has its script" 0 grep -q "<script" lesson.html
assert_exit "it writes the tour" 0 "$MINIKAFKA" tour --html tour.html
assert_exit "the tour quotes the source" 0 grep -q high_watermark tour.html
start_cluster --processes

# shellcheck disable=SC1091
source "$work/system/usr/share/bash-completion/completions/minikafka"
offers() {
  COMP_WORDS=("$MINIKAFKA" "$@")
  COMP_CWORD=$#
  _minikafka "$MINIKAFKA" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}" || true
  echo "${COMPREPLY[*]}"
}
assert_equal "Tab completes a command" dump-log "$(offers du)"
assert_equal "a flag" --from-beginning "$(offers consume --fr)"
assert_equal "a lesson" leader-crash "$(offers run leader-c)"
assert_equal "a setting" linger.ms= "$(offers produce --set lin)"
assert_equal "also a lesson's" acks= "$(offers compare --vary ack)"
assert_equal "and leaves a flag's value alone" "" "$(offers run --html lead)"

# uses_client NAME CMAKE-FLAG...
uses_client() {
  cmake -S "$work/app" -B "$work/$1" -G Ninja -DCMAKE_UNITY_BUILD=ON "${@:2}" >/dev/null
  cmake --build "$work/$1" >/dev/null
  assert_contains "a project uses the client through $1" "codec zstd" "$("$work/$1/app" "$bootstrap" "$1")"
}
mkdir "$work/app"
cp "$root/tests/packaging/CMakeLists.txt" "$root/client/examples/round_trip.cpp" "$work/app"
uses_client find_package -DCMAKE_PREFIX_PATH="$work/prefix" \
  -DCMAKE_DISABLE_FIND_PACKAGE_Boost=ON --no-warn-unused-cli
uses_client FetchContent -DFROM_GIT="file://$root" -DCOMMIT="$(git -C "$root" rev-parse HEAD)" \
  --no-warn-unused-cli
assert_equal "which builds the client alone" "libminikafka_client.a libminikafka_common.a" \
  "$(find "$work/FetchContent" -name '*.a' -printf '%f\n' | sort | paste -sd ' ' -)"
stop_cluster
