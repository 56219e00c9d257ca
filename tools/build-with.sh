#!/usr/bin/env bash
# tools/build-with.sh FOLDER: builds FOLDER/minikafka, with the files in FOLDER in place of those
# that have the same paths in the source. It changes nothing in build/, which must be up to date.
#
# Only the units that have one of those files are compiled. For a header, they are those of its own
# folder. The old objects are taken out of copies of the libraries, so that they cannot stand in for
# a function that is missing. The new program knows the changed files as yours/PATH.
set -euo pipefail
changes=$(realpath "$1")
cd "$(dirname "$0")/.."
top=$PWD
mapfile -t files < <(cd "$changes" && find . -name '*.h' -printf '%P\n' -o -name '*.cpp' -printf '%P\n')
objects=$(mktemp -d)
trap 'rm -rf "$objects"' EXIT
cd build
commands=$(ninja -t commands minikafka)
link=$(tail -1 <<<"$commands" | sed -E 's/ -Wl,--dependency-file=[^ ]+//')

# Prints a unit that includes the changed files. Fails if it has none.
changed_unit() {
  local text file found=1
  [[ $1 == */source_files.cpp ]] && quoted_sources && return
  text=$(if [[ $1 == */Unity/* ]]; then cat "$1"; else echo "#include \"$1\""; fi)
  for file in "${files[@]}"; do
    [[ $text == *"$top/$file"* || ($file == *.h && $text == *"$top/${file%/*}/"*) ]] && found=0
    text=${text//"$top/$file"/"$changes/$file"}
  done
  echo "$text"
  return "$found"
}

# The table of the sources that a page quotes, with the changed files added.
quoted_sources() {
  local file
  sed '/files\[\] = {$/q' source_files.cpp
  for file in "${files[@]}"; do
    printf '{"yours/%s", {"%s", %d}},\n' "$file" \
      "$(od -An -v -tx1 "$changes/$file" | tr -d '\n' | sed 's/ /\\x/g')" "$(wc -c <"$changes/$file")"
  done
  sed '1,/files\[\] = {$/d' source_files.cpp
}

# A mistake such as front() of an empty vector must stop the program, and not give a chance result.
flags="-Wno-error -Wno-unused-parameter -Wno-invalid-pch -Werror=return-type -D_GLIBCXX_ASSERTIONS"
number=0
while read -r command; do
  unit=$objects/$((++number))
  changed_unit "${command##* }" >"$unit.cpp" || continue
  [[ $command =~ \ -o\ CMakeFiles/([^/]*)\.dir/([^ ]*) ]]
  library=lib${BASH_REMATCH[1]}.a
  [[ -f $objects/$library ]] || cp "$library" "$objects"
  ar d "$objects/$library" "${BASH_REMATCH[2]##*/}"
  link=${link// $library/ $objects/$library}
  command=${command%% -MD *}
  echo "${command%% *} -I'$changes' ${command#* } $flags -fmacro-prefix-map='$changes'=yours -c $unit.cpp -o $unit.o"
done < <(grep ' -c .*\.c[px][px]$' <<<"$commands" | grep -v 'cmake_pch.hxx.cxx$') >"$objects/jobs"
xargs -d '\n' -n 1 -P "$(getconf _NPROCESSORS_ONLN)" sh -c <"$objects/jobs"

sh -c "${link/ -o minikafka / $objects/*.o -o \'$changes/minikafka\' }"
