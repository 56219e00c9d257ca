#!/usr/bin/env bash
# maven-jars.sh POM NAME: copies what the POM depends on to build-tools/NAME/libs, unless that was
# done since the POM last changed, and prints the path of build-tools/NAME.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
pom=$1
folder=$root/build-tools/$2

if ! cmp -s "$pom" "$folder/pom.xml"; then
  "$root/tools/packages.sh" java
  echo "Fetching jars with Maven into $folder/libs" >&2
  rm -rf "$folder"
  mvn --batch-mode --quiet --file "$pom" -DincludeScope=runtime -DoutputDirectory="$folder/libs" \
    org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies >&2
  cp "$pom" "$folder/pom.xml"
fi
echo "$folder"
