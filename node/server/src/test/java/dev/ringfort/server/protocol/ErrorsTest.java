package dev.ringfort.server.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.protocol.internal.Message;
import com.datastax.oss.protocol.internal.request.Query;
import com.datastax.oss.protocol.internal.request.Startup;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.api.CqlException.Shortfall;
import dev.ringfort.cql.api.CqlException.WriteType;
import dev.ringfort.cql.api.Level;
import dev.ringfort.cql.api.Result;
import java.io.IOException;
import java.net.InetAddress;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.ObjectAssert;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ErrorsTest {
    private static final Shortfall ONE_OF_THREE = new Shortfall(Level.ALL, 3, 1);
    private static final List<InetAddress> FAILED =
            List.of(InetAddress.ofLiteral("127.0.124.11"), InetAddress.ofLiteral("::1"));

    @AutoClose
    private final ScriptedNode node = new ScriptedNode();

    private WireClient client;

    @ParameterizedTest
    @EnumSource(names = {"V4", "V5"})
    void errorsOfAStatementCarryTheirCodeAndSubject(Dialect dialect) throws IOException {
        client = node.connect(dialect);

        errorFor(new CqlException.Syntax("why")).extracting("code", "message").containsExactly(0x2000, "why");
        errorFor(new CqlException.Unauthorized("why")).extracting("code").isEqualTo(0x2100);
        errorFor(new CqlException.Invalid("why")).extracting("code").isEqualTo(0x2200);
        errorFor(new CqlException.Config("why")).extracting("code").isEqualTo(0x2300);
        errorFor(new CqlException.Overloaded("why")).extracting("code").isEqualTo(0x1001);
        errorFor(new CqlException.Protocol("why")).extracting("code").isEqualTo(0x000A);
        errorFor(new CqlException.AlreadyExists("ks", "t"))
                .extracting("code", "keyspace", "table")
                .containsExactly(0x2400, "ks", "t");
        errorFor(new CqlException.Unprepared(Bytes.wrap(new byte[] {4, 2})))
                .extracting("code", "id")
                .containsExactly(0x2500, new byte[] {4, 2});
    }

    @ParameterizedTest
    @EnumSource(names = {"V4", "V5"})
    void errorsOfReplicasCarryTheirCounts(Dialect dialect) throws IOException {
        client = node.connect(dialect);
        Map<InetAddress, Integer> reasons =
                dialect.version == 4 ? Map.of() : Map.of(FAILED.getFirst(), 0, FAILED.getLast(), 0);

        errorFor(new CqlException.Unavailable("why", ONE_OF_THREE))
                .extracting("code", "consistencyLevel", "required", "alive")
                .containsExactly(0x1000, 5, 3, 1);
        errorFor(new CqlException.WriteTimeout("why", ONE_OF_THREE, WriteType.UNLOGGED_BATCH))
                .extracting("code", "consistencyLevel", "blockFor", "received", "writeType")
                .containsExactly(0x1100, 5, 3, 1, "UNLOGGED_BATCH");
        errorFor(new CqlException.ReadTimeout("why", ONE_OF_THREE, true))
                .extracting("code", "consistencyLevel", "blockFor", "received", "dataPresent")
                .containsExactly(0x1200, 5, 3, 1, true);
        errorFor(new CqlException.ReadFailure("why", ONE_OF_THREE, FAILED, false))
                .extracting("code", "blockFor", "received", "numFailures", "reasonMap", "dataPresent")
                .containsExactly(0x1300, 3, 1, 2, reasons, false);
        errorFor(new CqlException.WriteFailure("why", ONE_OF_THREE, FAILED, WriteType.SIMPLE))
                .extracting("code", "blockFor", "received", "numFailures", "reasonMap", "writeType")
                .containsExactly(0x1500, 3, 1, 2, reasons, "SIMPLE");
    }

    @Test
    void aFaultOfTheServerIsReportedAndTheConnectionGoesOn() throws IOException {
        client = node.connect(Dialect.V5);

        errorFor(new IllegalStateException("thrown on purpose by a test"))
                .extracting("code", "message")
                .containsExactly(0, "java.lang.IllegalStateException: thrown on purpose by a test");

        node.answer(Result.DONE);
        assertThat(client.call(new Query("Q"))).hasToString("VOID");
    }

    @Test
    void aMessageTooLongForTheProtocolIsCutBetweenCharacters() throws IOException {
        client = node.open(Dialect.V4);

        client.send(client.envelope(1, new Startup("€".repeat(21_845))));

        assertThat(client.receiveError(1, 0x000A))
                .startsWith("The compression €")
                .endsWith("€");
    }

    private ObjectAssert<Message> errorFor(RuntimeException failure) throws IOException {
        node.failWith(failure);
        return assertThat(client.call(new Query("Q")));
    }
}
