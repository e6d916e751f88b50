apiVersion: v2
name: ringfort-operator
description: Runs Ringfort, a wide-column database that speaks Cassandra's protocol, from Cluster and Keyspace resources.
type: application
version: 0.1.0
appVersion: "0.1.0"
kubeVersion: ">=1.29.0-0"
