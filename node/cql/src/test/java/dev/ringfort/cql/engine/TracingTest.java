package dev.ringfort.cql.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.api.Result;
import dev.ringfort.cql.api.Session;
import java.net.InetAddress;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

final class TracingTest {
    private static final InetAddress CLIENT = InetAddress.ofLiteral("127.0.0.9");

    private final Client client = new Client("CREATE TABLE t (k int PRIMARY KEY, v text)");

    @Test
    void aTraceIsWholeWhenItsRequestIsAnswered() {
        Result.Prepared insert = client.prepare("INSERT INTO t (k) VALUES (1)");
        Session.Traced traced = client.session.traced(CLIENT);

        client.simulation.await(traced.session().execute(insert.id(), Client.PLAIN));

        assertThat(client.rows(
                        "SELECT to_json(client), to_json(coordinator), request, to_json(parameters), duration FROM system_traces.sessions WHERE session_id = "
                                + traced.id()))
                .singleElement()
                .asString()
                .contains(
                        "127.0.0.9",
                        "127.0.0.1",
                        "Execute CQL3 prepared query",
                        "INSERT INTO t (k) VALUES (1)",
                        "\"consistency_level\": \"LOCAL_ONE\"")
                .doesNotContain("null");
        assertThat(activities(traced))
                .containsSubsequence("Running", "to ks.t at LOCAL_ONE", "have the write", "Answering");
    }

    @Test
    void aFailedRequestKeepsItsErrorAndItsTraceSaysWhy() {
        Session.Traced traced = client.session.traced(CLIENT);

        assertThatThrownBy(() -> client.simulation.await(traced.session().query("SELECT * FROM gone", Client.PLAIN)))
                .isInstanceOf(CqlException.Invalid.class);

        assertThat(activities(traced)).contains("Failed: Table ks.gone does not exist");
    }

    @Test
    void otherRequestsLeaveNoTrace() {
        client.run("SELECT * FROM t");

        assertThat(client.rows("SELECT * FROM system_traces.sessions")).isEmpty();
    }

    @Test
    void aLongRequestKeepsItsFirstStepsAndItsLast() {
        String keys = IntStream.range(0, 2000).mapToObj(Integer::toString).collect(Collectors.joining(","));

        Session.Traced traced = trace("SELECT * FROM t WHERE k IN (" + keys + ")");

        assertThat(activities(traced))
                .hasLineCount(502)
                .containsSubsequence("Parsing", "more steps are left out", "Answering");
    }

    @Test
    void theOldestTracesMakeRoomAndAScanSeesEachOfTheRestOnce() {
        String cql = "SELECT * FROM t WHERE k = 1 -- " + "x".repeat(1000);
        List<String> ids =
                Stream.generate(() -> trace(cql).id().toString()).limit(2000).toList();

        List<String> kept = client.pagedRows("SELECT to_json(session_id) FROM system_traces.sessions", 170).stream()
                .map(row -> row.split("\"", -1)[1])
                .toList();

        assertThat(kept)
                .hasSizeBetween(1000, 1999)
                .containsExactlyInAnyOrderElementsOf(ids.subList(ids.size() - kept.size(), ids.size()));
    }

    private Session.Traced trace(String cql) {
        Session.Traced traced = client.session.traced(CLIENT);
        client.simulation.await(traced.session().query(cql, Client.PLAIN));
        return traced;
    }

    private String activities(Session.Traced traced) {
        return String.join(
                "\n", client.rows("SELECT activity FROM system_traces.events WHERE session_id = " + traced.id()));
    }
}
