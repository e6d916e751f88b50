# What the scripts under e2e/ and .ci/ share. Sourced, not run.
# shellcheck shell=bash disable=SC2034

checkout=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd -P)
chart=$checkout/charts/ringfort-operator
node_distribution=$checkout/node/server/target/ringfort
operator_distribution=$checkout/operator/target/ringfort-operator
tools=${XDG_CACHE_HOME:-$HOME/.cache}/ringfort/e2e
kubernetes_version=1.34.3
seaweedfs_version=4.18

# Progress goes to standard error, since standard output belongs to the user's command.
say() { echo "e2e: $*" >&2; }
die() { say "$@" && exit 2; }

image_tag() { sed -n 's/^appVersion: *"\{0,1\}\([^"]*\)"\{0,1\}$/\1/p' "$chart/Chart.yaml"; }

# The CQL under "A first query" in a README.
first_query() { awk '/^## A first query/ { found = 1 } found && /^```/ { if (inside++) exit; next } inside' "$1"; }

find_jdk() {
  local home
  for home in "${JAVA_HOME:-}" "$(dirname "$(readlink -f "$(command -v javac)")")/.." /usr/lib/jvm/*; do
    if grep -qsE '^JAVA_VERSION="(2[5-9]|[3-9][0-9])' "$home/release"; then
      readlink -f "$home"
      return
    fi
  done
  die "no JDK 25 was found: set JAVA_HOME to one"
}

maven() {
  MAVEN_OPTS="--sun-misc-unsafe-memory-access=allow ${MAVEN_OPTS:-}" mvn -B -q "$@" </dev/null >&2 || die "Maven failed"
}

build_if_stale() (
  stamp=e2e/target/built
  cd "$checkout" || exit
  if [[ -e $stamp && -d $node_distribution && -d $operator_distribution &&
    ! $(find pom.xml bin/* node/*/{pom.xml,src} {operator,e2e,e2e/micro}/{pom.xml,src} -newer $stamp -print -quit) ]]; then
    return
  fi
  say "building"
  mkdir -p e2e/target
  # The stamp is as old as the start of the build, so that an edit made meanwhile counts as newer.
  touch $stamp.next
  maven -Dquick -DskipTests package
  mv $stamp.next $stamp
)

# Runs a main class of the e2e module. These JVMs mostly wait, so they are tuned to leave the cores to the pods.
e2e_java() (exec_e2e_java "$@")

exec_e2e_java() {
  exec "$JAVA_HOME/bin/java" -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -Xmx512m \
    --enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow \
    -cp "$checkout/e2e/target/test-classes:$checkout/e2e/target/classes:$(<"$checkout/e2e/target/classpath")" "$@"
}
