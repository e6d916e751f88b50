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

start_cassandra() {
  serve cassandra "$cassandra_address" "$checkout/e2e/cassandra/run" alone "$scratch/cassandra" "$cassandra_address"
}

start_ringfort() {
  serve ringfort "$ringfort_address" \
    "$node_distribution/bin/ringfort" node --data "$scratch/ringfort" --listen "$ringfort_address" --memory 1Gi
}
