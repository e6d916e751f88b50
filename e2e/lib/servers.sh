# Starts Cassandra and Ringfort on loopback, for as long as the script that sources this runs. Needs common.sh.
# shellcheck shell=bash disable=SC2154

cassandra_address=${E2E_NET:-127.0.136}.1
ringfort_address=${E2E_NET:-127.0.136}.2
logs=$checkout/e2e/target/logs
scratch=$(mktemp -d)
servers=()

stop_servers() {
  local pid
  for pid in "${servers[@]}"; do
    { kill -KILL "$pid" && wait "$pid"; } 2>/dev/null || true
  done
  rm -rf "$scratch"
}
trap stop_servers EXIT

is_open() { (: <>"/dev/tcp/$1/9042") 2>/dev/null; }

# serve NAME ADDRESS COMMAND...: runs the command in the background, and returns once it takes CQL at the address.
serve() {
  local name=$1 address=$2 deadline=$((SECONDS + 300))
  shift 2
  ! is_open "$address" || die "$address:9042 is taken; set E2E_NET to other loopback addresses, such as 127.0.137"
  say "starting $name at $address"
  mkdir -p "$logs"
  "$@" </dev/null >"$logs/$name.log" 2>&1 &
  servers+=($!)
  until is_open "$address"; do
    { kill -0 $! 2>/dev/null && ((SECONDS < deadline)); } || die "$name did not start; see $logs/$name.log"
    sleep 0.2
  done
}

find_jdk17() {
  local home
  for home in "${JAVA17_HOME:-}" /usr/lib/jvm/*; do
    if grep -qs '^JAVA_VERSION="17' "$home/release"; then
      echo "$home"
      return
    fi
  done
  die "Cassandra 5 needs JDK 17, and none was found: set JAVA17_HOME to one"
}

start_cassandra() {
  local source=$checkout/e2e/cassandra home=$scratch/cassandra jdk package options=()
  jdk=$(find_jdk17)
  mkdir -p "$home/triggers"
  maven -f "$source/pom.xml" dependency:build-classpath -DincludeScope=runtime -Dmdep.outputFile="$home/classpath"
  sed "s/ADDRESS/$cassandra_address/" "$source/cassandra.yaml" >"$home/cassandra.yaml"
  # Cassandra looks up a malformed inet as a host name. With this file it asks no name server.
  echo "127.0.0.1 localhost $(hostname)" >"$home/hosts"
  for package in java.{io,lang,lang.reflect,math,net,nio,util,util.concurrent,util.concurrent.atomic} \
    jdk.internal.{misc,ref} sun.nio.ch; do
    options+=("--add-opens=java.base/$package=ALL-UNNAMED")
  done
  options+=(
    --add-opens=jdk.management/com.sun.management.internal=ALL-UNNAMED
    -javaagent:"$(tr : '\n' <"$home/classpath" | grep '/jamm-')"
    -Xms3g -Xmx3g -XX:+UseParallelGC -Duser.timezone=UTC -Dfile.encoding=UTF-8
    -Djava.net.preferIPv4Stack=true -Djdk.net.hosts.file="$home/hosts"
    -Dcom.sun.management.jmxremote.{host="$cassandra_address",port=7199,rmi.port=7199,authenticate=false,ssl=false}
    -Djava.rmi.server.hostname="$cassandra_address"
    -Dlogback.configurationFile="$source/logback.xml" -Dcassandra-foreground=yes
    -Dcassandra.{config="file://$home/cassandra.yaml",storagedir="$home",triggers_dir="$home/triggers"}
    # It waits for no peer, and does not force its own tables to disk at each change of schema.
    -Dcassandra.{skip_wait_for_gossip_to_settle=0,unsafesystem=true,skip_sync=true,test.flush_local_schema_changes=false}
  )
  serve cassandra "$cassandra_address" \
    "$jdk/bin/java" "${options[@]}" -cp "$(<"$home/classpath")" org.apache.cassandra.service.CassandraDaemon
}

start_ringfort() {
  serve ringfort "$ringfort_address" \
    "$node_distribution/bin/ringfort" node --data "$scratch/ringfort" --listen "$ringfort_address" --memory 1Gi
}
