#!/usr/bin/env bash
# The README's ./run.sh and tests/run.sh work on a fresh Debian 13, which has no compiler yet
#
# It needs root. The bare system, and the packages that apt downloads, stay in build-tools/. Each
# run works in a copy of that system, so the two commands must install all that they need.
set -euo pipefail
cd "$(dirname "$0")/../.."

as_root=()
[[ $EUID -eq 0 ]] || as_root=(sudo)
bare=$PWD/build-tools/debian-13
downloads=$PWD/build-tools/debian-13-packages
mkdir -p "$downloads"

if [[ ! -d $bare ]]; then
  tools/packages.sh debootstrap debian-archive-keyring
  # shellcheck disable=SC2016 # It is apt that expands this.
  mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
  if [[ -z $mirror ]]; then
    echo "This machine's apt knows no mirror of Debian. On Debian, run: apt-get update" >&2
    exit 1
  fi
  "${as_root[@]}" rm -rf --one-file-system "$bare.partial"
  "${as_root[@]}" debootstrap --variant=minbase trixie "$bare.partial" "$mirror"
  "${as_root[@]}" mv "$bare.partial" "$bare"
fi

system=$(mktemp -d "$bare.XXXXXX")
trap '"${as_root[@]}" rm -rf --one-file-system "$system"' EXIT
"${as_root[@]}" cp -a "$bare/." "$system"
"${as_root[@]}" cp /etc/resolv.conf /etc/hosts "$system/etc"
"${as_root[@]}" mkdir "$system/minikafka"
git ls-files -z --cached --others --exclude-standard |
  "${as_root[@]}" xargs -0 cp --parents -t "$system/minikafka"

# The mounts exist only for this command, so removing the copy cannot reach through them.
inside() {
  # shellcheck disable=SC2016 # The inner shell expands these.
  "${as_root[@]}" unshare --mount bash -ec '
    for folder in dev proc sys; do mount --rbind "/$folder" "$1/$folder"; done
    mount --bind "$2" "$1/var/cache/apt/archives"
    exec chroot "$1" env -i --chdir=/minikafka HOME=/root PATH=/usr/sbin:/usr/bin "${@:3}"
  ' inside "$system" "$downloads" "$@" </dev/null
}

inside grep -x 'VERSION_ID="13"' /etc/os-release
inside test ! -e /usr/bin/g++
story=$(inside ./run.sh)
diff <(echo "$story") <("${MINIKAFKA:-build/minikafka}" run leader-crash)
echo "ok: ./run.sh tells leader-crash as this machine's build does"
inside tests/run.sh
