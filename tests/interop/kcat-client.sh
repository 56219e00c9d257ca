#!/usr/bin/env bash
# kcat, behind the command line that clients.sh describes.
set -euo pipefail
flags=(-b "$2" -t "$3")
for word in "$@"; do
  if [[ $word == *=* ]]; then flags+=(-X "$word"); fi
done

if [[ $1 == consume ]]; then exec kcat -C -q -c "$4" "${flags[@]}"; fi

# kcat reports offsets in order but without their values. Unless told, it gives up at a lost
# connection.
values=$(cat)
kcat -P -E -vv "${flags[@]}" <<<"$values" 2>&1 |
  sed -n 's/^% Message delivered.*(offset \(.*\)).*/acked \1/p' | paste -d' ' <(echo "$values") -
