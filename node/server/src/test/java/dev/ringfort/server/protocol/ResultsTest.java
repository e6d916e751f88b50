package dev.ringfort.server.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.protocol.internal.ProtocolConstants;
import com.datastax.oss.protocol.internal.request.Execute;
import com.datastax.oss.protocol.internal.request.Prepare;
import com.datastax.oss.protocol.internal.request.Query;
import com.datastax.oss.protocol.internal.request.query.QueryOptions;
import com.datastax.oss.protocol.internal.response.result.Prepared;
import com.datastax.oss.protocol.internal.response.result.RawType;
import com.datastax.oss.protocol.internal.response.result.Rows;
import com.datastax.oss.protocol.internal.response.result.RowsMetadata;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.type.Scalar;
import dev.ringfort.core.type.Type;
import dev.ringfort.cql.api.ColumnSpec;
import dev.ringfort.cql.api.Result;
import dev.ringfort.cql.api.ResultMetadata;
import dev.ringfort.cql.api.SchemaChange;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class ResultsTest {
    private static final String MARSHAL = "org.apache.cassandra.db.marshal.";
    private static final byte[] ID = {4, 2};
    private static final Bytes PAGE = Bytes.utf8("next");
    private static final ResultMetadata COLUMNS = columns(Scalar.INT);
    private static final QueryOptions SKIP =
            new QueryOptions(1, List.of(), Map.of(), true, -1, null, 8, Long.MIN_VALUE, null, Integer.MIN_VALUE);

    @AutoClose
    private final ScriptedNode node = new ScriptedNode();

    @ParameterizedTest
    @ValueSource(ints = {4, 5})
    void everyKindOfTypeIsDescribed(int version) throws IOException {
        var point = new Type.UserDefined("ks", "p", List.of(new Type.Field("x", Scalar.INT)), true);
        ResultMetadata columns = columns(
                new Type.MapOf(Scalar.TEXT, new Type.ListOf(Scalar.INT, true), false),
                new Type.SetOf(new Type.TupleOf(List.of(Scalar.INT, point)), false),
                Scalar.DURATION,
                new Type.VectorOf(Scalar.FLOAT, 3),
                new Type.VectorOf(point, 2));
        node.answer(new Result.Rows(columns, 0, Bytes.EMPTY, null));

        var rows = (Rows) node.connect(Dialect.valueOf("V" + version)).call(new Query("Q"));

        RawType integer = RawType.PRIMITIVES.get(0x09);
        assertThat(rows.getMetadata().columnSpecs)
                .extracting(column -> column.type)
                .containsExactly(
                        new RawType.RawMap(RawType.PRIMITIVES.get(0x0D), new RawType.RawList(integer)),
                        new RawType.RawSet(new RawType.RawTuple(
                                List.of(integer, new RawType.RawUdt("ks", "p", Map.of("x", integer))))),
                        version == 4 ? custom("@DurationType") : RawType.PRIMITIVES.get(0x15),
                        custom("@VectorType(@FloatType , 3)"),
                        custom("@VectorType(@UserType(ks,70,78:@Int32Type) , 2)"));
    }

    @ParameterizedTest
    @EnumSource
    void aPreparedStatementDescribesItsMarkersKeyAndColumns(Dialect dialect) throws IOException {
        List<ColumnSpec> markers =
                List.of(new ColumnSpec("ks", "a", "v", Scalar.INT), new ColumnSpec("ks", "b", "k", Scalar.TEXT));
        node.answer(new Result.Prepared(Bytes.wrap(ID), markers, List.of(1), COLUMNS));

        var prepared = (Prepared) node.connect(dialect).call(new Prepare("Q"));

        assertThat(prepared.preparedQueryId).isEqualTo(ID);
        assertThat(prepared.resultMetadataId)
                .isEqualTo(dialect.version == 5 ? COLUMNS.id().toArray() : null);
        assertThat(prepared.variablesMetadata.pkIndices).containsExactly(1);
        assertThat(names(prepared.variablesMetadata)).containsExactly("ks.a.v", "ks.b.k");
        assertThat(names(prepared.resultMetadata)).containsExactly("ks.t.c0");
    }

    @Test
    void v5LeavesOutColumnsThatTheClientKnows() throws IOException {
        RowsMetadata metadata = execute(Dialect.V5, COLUMNS.id(), COLUMNS);

        assertThat(metadata.columnSpecs).isEmpty();
        assertThat(metadata.columnCount).isEqualTo(1);
        assertThat(metadata.newResultMetadataId).isNull();
    }

    @Test
    void v5SendsColumnsThatHaveChangedWithTheirNewId() throws IOException {
        ResultMetadata altered = columns(Scalar.INT, Scalar.TEXT);

        RowsMetadata metadata = execute(Dialect.V5, COLUMNS.id(), altered);

        assertThat(names(metadata)).containsExactly("ks.t.c0", "ks.t.c1");
        assertThat(metadata.newResultMetadataId).isEqualTo(altered.id().toArray());
    }

    @Test
    void aStatementPreparedWithoutColumnsIsNotToldToRememberThoseOfOneAnswer() throws IOException {
        RowsMetadata metadata = execute(Dialect.V5, ResultMetadata.NONE.id(), COLUMNS);

        assertThat(names(metadata)).containsExactly("ks.t.c0");
        assertThat(metadata.newResultMetadataId).isNull();
    }

    @Test
    void v4SendsColumnsThatMayHaveChangedEvenIfAskedToSkipThem() throws IOException {
        assertThat(names(execute(Dialect.V4, COLUMNS.id(), COLUMNS))).containsExactly("ks.t.c0");
    }

    @ParameterizedTest
    @EnumSource(names = {"V4", "V5"})
    void aQueryThatAsksToSkipItsColumnsGetsOnlyTheirNumber(Dialect dialect) throws IOException {
        node.answer(new Result.Rows(COLUMNS, 0, Bytes.EMPTY, null));

        RowsMetadata metadata = ((Rows) node.connect(dialect).call(new Query("Q", SKIP))).getMetadata();

        assertThat(metadata.columnSpecs).isEmpty();
        assertThat(metadata.columnCount).isEqualTo(1);
    }

    @Test
    void useAndSchemaChangesNameWhatTheyChanged() throws IOException {
        WireClient client = node.connect(Dialect.V5);

        node.answer(new Result.SetKeyspace("ks"));
        assertThat(client.call(new Query("Q"))).hasFieldOrPropertyWithValue("keyspace", "ks");

        node.answer(new Result.SchemaChanged(
                new SchemaChange(SchemaChange.Change.DROPPED, SchemaChange.Target.TABLE, "ks", "t")));
        assertThat(client.call(new Query("Q")))
                .extracting("changeType", "target", "keyspace", "object")
                .containsExactly("DROPPED", "TABLE", "ks", "t");
    }

    @Test
    void aResultThatCannotBeEncodedLeavesNoPartOfItselfOnTheConnection() throws IOException {
        WireClient client = node.connect(Dialect.V4);
        node.answer(new Result.Prepared(Bytes.wrap(ID), List.of(), List.of(70_000), COLUMNS));

        client.send(client.envelope(1, new Prepare("Q")));

        assertThat(client.receiveError(1, ProtocolConstants.ErrorCode.SERVER_ERROR))
                .contains("70000");
    }

    private RowsMetadata execute(Dialect dialect, Bytes knownId, ResultMetadata actual) throws IOException {
        node.answer(new Result.Rows(actual, 0, Bytes.EMPTY, PAGE));
        RowsMetadata metadata =
                ((Rows) node.connect(dialect).call(new Execute(ID, knownId.toArray(), SKIP))).getMetadata();
        assertThat(metadata.pagingState).isEqualTo(PAGE.asBuffer());
        return metadata;
    }

    private static ResultMetadata columns(Type... types) {
        return ResultMetadata.of(IntStream.range(0, types.length)
                .mapToObj(i -> new ColumnSpec("ks", "t", "c" + i, types[i]))
                .toList());
    }

    private static List<String> names(RowsMetadata metadata) {
        return metadata.columnSpecs.stream()
                .map(column -> column.ksName + "." + column.tableName + "." + column.name)
                .toList();
    }

    private static RawType custom(String name) {
        return new RawType.RawCustom(name.replace("@", MARSHAL));
    }
}
