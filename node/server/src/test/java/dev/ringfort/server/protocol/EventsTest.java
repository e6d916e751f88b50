package dev.ringfort.server.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.protocol.internal.Frame;
import com.datastax.oss.protocol.internal.request.Query;
import com.datastax.oss.protocol.internal.request.Register;
import com.datastax.oss.protocol.internal.response.Ready;
import com.datastax.oss.protocol.internal.response.event.SchemaChangeEvent;
import com.datastax.oss.protocol.internal.response.event.StatusChangeEvent;
import com.datastax.oss.protocol.internal.response.event.TopologyChangeEvent;
import dev.ringfort.cluster.metadata.Member;
import dev.ringfort.core.schema.Keyspace;
import dev.ringfort.core.schema.Replication;
import dev.ringfort.core.schema.Schema;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class EventsTest {
    private static final Schema WITH_KEYSPACE = Schema.EMPTY.with(Keyspace.empty("ks", new Replication.Simple(1)));

    @AutoClose
    private final ScriptedNode node = new ScriptedNode();

    private final ScriptedCluster cluster = node.cluster;

    @ParameterizedTest
    @EnumSource
    void aConnectionHearsOnlyTheKindsThatItRegisteredFor(Dialect dialect) throws IOException {
        WireClient schema = register(dialect, "SCHEMA_CHANGE");
        WireClient status = register(dialect, "STATUS_CHANGE");

        cluster.setSchema(WITH_KEYSPACE);
        addServingMember(1, "127.0.124.11");
        cluster.setSchema(Schema.EMPTY);

        assertThat(heard(schema)).containsExactly("CREATED KEYSPACE ks", "DROPPED KEYSPACE ks");
        assertThat(heard(status)).containsExactly("UP 127.0.124.11:9042");
    }

    @Test
    void aNodeIsNewWhenReadsGoToItAndUpOnlyWhileItAnswersAndServes() throws IOException {
        WireClient client = register(Dialect.V5, "TOPOLOGY_CHANGE", "STATUS_CHANGE");

        cluster.setPeer(1, "127.0.124.11", true, false);
        cluster.setMember(1, Member.State.WAITING);
        cluster.setMember(1, Member.State.JOINING);
        assertThat(heard(client)).isEmpty();

        cluster.setMember(1, Member.State.NORMAL);
        assertThat(heard(client)).containsExactly("NEW_NODE 127.0.124.11:9042");

        cluster.setPeer(1, "127.0.124.11", true, true);
        assertThat(heard(client)).containsExactly("UP 127.0.124.11:9042");

        cluster.setPeer(1, "127.0.124.11", false, true);
        cluster.setPeer(1, "127.0.124.11", true, false);
        assertThat(heard(client)).containsExactly("DOWN 127.0.124.11:9042");
    }

    @Test
    void nodesThatSwapAddressesEndUpKnownAtBoth() throws IOException {
        addServingMember(1, "127.0.124.11");
        addServingMember(2, "127.0.124.12");
        cluster.setPeer(1, "127.0.124.11", false, true);
        cluster.setPeer(2, "127.0.124.12", false, true);
        cluster.settle();
        WireClient client = register(Dialect.V4, "TOPOLOGY_CHANGE", "STATUS_CHANGE");

        cluster.setPeer(2, "127.0.124.11", true, true);
        cluster.setPeer(1, "127.0.124.12", true, true);

        assertThat(heard(client))
                .containsExactly(
                        "REMOVED_NODE 127.0.124.12:9042",
                        "NEW_NODE 127.0.124.11:9042",
                        "UP 127.0.124.11:9042",
                        "NEW_NODE 127.0.124.12:9042",
                        "UP 127.0.124.12:9042");
    }

    private void addServingMember(int number, String address) {
        cluster.setPeer(number, address, true, true);
        cluster.setMember(number, Member.State.NORMAL);
    }

    private WireClient register(Dialect dialect, String... kinds) throws IOException {
        WireClient client = node.connect(dialect);
        assertThat(client.call(new Register(List.of(kinds)))).isInstanceOf(Ready.class);
        return client;
    }

    /** The events that come before the answer to a request sent now. */
    private List<String> heard(WireClient client) throws IOException {
        cluster.settle();
        node.settle();
        client.send(client.envelope(1, new Query("Q")));
        List<String> events = new ArrayList<>();
        for (Frame frame = client.receive(); frame.streamId == -1; frame = client.receive()) {
            events.add(
                    switch (frame.message) {
                        case SchemaChangeEvent event -> event.changeType + " " + event.target + " " + event.keyspace;
                        case StatusChangeEvent event -> event.changeType + " " + text(event.address);
                        case TopologyChangeEvent event -> event.changeType + " " + text(event.address);
                        default -> throw new AssertionError(frame.message);
                    });
        }
        return events;
    }

    private static String text(InetSocketAddress address) {
        return address.getAddress().getHostAddress() + ":" + address.getPort();
    }
}
