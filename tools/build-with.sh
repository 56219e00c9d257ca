#!/usr/bin/env bash
# tools/build-with.sh FOLDER: builds FOLDER/minikafka, with the files in FOLDER in place of those
# that have the same paths in the source. It changes nothing in build/, which must be up to date.
#
# Only the units that have one of those files are compiled. For a header, they are those of its own
# folder. Their objects are linked before the libraries, so the old ones are never taken.
set -euo pipefail
changes=$(realpath "$1")
cd "$(dirname "$0")/.."
top=$PWD
mapfile -t files < <(cd "$changes" && find . -name '*.h' -printf '%P\n' -o -name '*.cpp' -printf '%P\n')
objects=$(mktemp -d)
trap 'rm -rf "$objects"' EXIT
cd build

# Prints a unit that includes the changed files. Fails if it has none.
changed_unit() {
  local text file found=1
  text=$(if [[ $1 == */Unity/* ]]; then cat "$1"; else echo "#include \"$1\""; fi)
  for file in "${files[@]}"; do
    [[ $text == *"$top/$file"* || ($file == *.h && $text == *"$top/${file%/*}/"*) ]] && found=0
    text=${text//"$top/$file"/"$changes/$file"}
  done
  echo "$text"
  return "$found"
}

number=0
while read -r command; do
  unit=$objects/$((++number))
  changed_unit "${command##* }" >"$unit.cpp" || continue
  command=${command%% -MD *}
  echo "${command%% *} -I'$changes' ${command#* } -fmacro-prefix-map='$changes'/= -c $unit.cpp -o $unit.o"
done < <(ninja -t commands minikafka | grep ' -c .*\.c[px][px]$' | grep -v 'cmake_pch.hxx.cxx$') |
  xargs -d '\n' -n 1 -P "$(getconf _NPROCESSORS_ONLN)" sh -c

link=$(ninja -t commands minikafka | tail -1 | sed -E 's/ -Wl,--dependency-file=[^ ]+//')
sh -c "${link/ -o minikafka / $objects/*.o -o \'$changes/minikafka\' }"
