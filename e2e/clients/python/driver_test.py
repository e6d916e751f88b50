"""The Python driver against the cluster of e2e/clients/run."""

import os
import subprocess
import time
import unittest

from cassandra import ConsistencyLevel
from cassandra.cluster import EXEC_PROFILE_DEFAULT, Cluster, ExecutionProfile
from cassandra.policies import ConstantReconnectionPolicy, DCAwareRoundRobinPolicy, TokenAwarePolicy
from cassandra.query import BatchStatement

FIRST_NODE = os.environ["CLIENTS_NETWORK"] + ".1"


def connect():
    profile = ExecutionProfile(
        TokenAwarePolicy(DCAwareRoundRobinPolicy("datacenter1")),
        consistency_level=ConsistencyLevel.QUORUM,
        request_timeout=30,
    )
    return Cluster(
        [FIRST_NODE],
        execution_profiles={EXEC_PROFILE_DEFAULT: profile},
        reconnection_policy=ConstantReconnectionPolicy(0.5, max_attempts=None),
        connect_timeout=30,
        control_connection_timeout=30,
    )


def wait_until(condition):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.1)


class DriverTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.cluster = connect()
        cls.addClassCleanup(cls.cluster.shutdown)
        cls.session = cls.cluster.connect(wait_for_all_pools=True)
        for statement in (
            "CREATE KEYSPACE python WITH replication = {'class': 'NetworkTopologyStrategy', 'datacenter1': 3}",
            "USE python",
            "CREATE TYPE place (street text, zip int)",
            "CREATE TABLE t (k text, c int, tags set<text>, homes map<text, frozen<place>>, PRIMARY KEY (k, c))",
        ):
            cls.session.execute(statement)
        cls.insert = cls.session.prepare("INSERT INTO t (k, c, tags, homes) VALUES (?, ?, ?, ?)")
        cls.select = cls.session.prepare("SELECT c, tags, homes FROM t WHERE k = ?")

    def write(self, key, numbers):
        batch = BatchStatement()
        for number in numbers:
            batch.add(self.insert, (key, number, {"b", "a"}, {"home": ("Main", number)}))
        self.session.execute(batch)

    def test_a_new_client_loads_schema_and_tokens(self):
        self.write("routed", [0])
        with connect() as cluster:
            cluster.connect()
            metadata = cluster.metadata
            self.assertEqual(cluster.protocol_version, 5)
            self.assertEqual(len(metadata.token_map.ring), 48)
            self.assertEqual(len(metadata.get_replicas("python", b"routed")), 3)
            self.assertEqual(
                metadata.token_map.token_class.from_key(b"routed").value,
                self.session.execute("SELECT token(k) FROM t WHERE k = 'routed'").one()[0],
            )
            keyspace = metadata.keyspaces["python"]
            self.assertEqual(keyspace.user_types["place"].field_names, ["street", "zip"])
            self.assertEqual(keyspace.tables["t"].columns["homes"].cql_type, "map<text, frozen<place>>")

    def test_a_batch_is_read_back_in_pages(self):
        self.write("paged", range(95))
        statement = self.select.bind(["paged"])
        statement.fetch_size = 10

        result = self.session.execute(statement)

        self.assertEqual(len(result.current_rows), 10)
        self.assertEqual(
            [(row.c, list(row.tags), row.homes["home"].zip) for row in result],
            [(number, ["a", "b"], number) for number in range(95)],
        )

    def test_a_trace_and_a_warning_arrive(self):
        result = self.session.execute("SELECT count(*) FROM t", trace=True)

        self.assertTrue(result.response_future.warnings)
        self.assertTrue(any("python.t" in event.description for event in result.get_query_trace().events))

    def test_the_session_outlives_its_contact_point(self):
        first = self.cluster.metadata.get_host(FIRST_NODE)
        self.write("restart", [0])

        subprocess.run([os.environ["CLIENTS_CLUSTER"], "kill", "1"], check=True)
        wait_until(lambda: not first.is_up)
        self.write("restart", [1])
        subprocess.run([os.environ["CLIENTS_CLUSTER"], "start", "1"], check=True)
        wait_until(lambda: first.is_up and first in self.session.get_pool_state())

        self.assertEqual([row.c for row in self.session.execute(self.select, ["restart"], host=first)], [0, 1])


if __name__ == "__main__":
    unittest.main()
