package dev.ringfort.core.schema;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.type.Scalar;
import dev.ringfort.core.type.Type;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

final class SchemaTest {
    private static final Type.UserDefined POINT =
            new Type.UserDefined("ks", "point", List.of(new Type.Field("x", new Type.VectorOf(Scalar.FLOAT, 3))), true);

    private static final Table TABLE = new Table(
            new TableId(-7),
            "ks",
            "t",
            List.of(
                    new Column(
                            8,
                            "é",
                            new Type.MapOf(Scalar.TEXT, new Type.ListOf(POINT, true), false),
                            Column.Kind.REGULAR,
                            false),
                    new Column(9, "y", Scalar.INT, Column.Kind.CLUSTERING, true),
                    new Column(10, "a", new Type.TupleOf(List.of(Scalar.UUID)), Column.Kind.CLUSTERING, false),
                    new Column(11, "k", Scalar.TEXT, Column.Kind.PARTITION_KEY, false),
                    new Column(12, "b", Scalar.BLOB, Column.Kind.REGULAR, false),
                    new Column(13, "s", new Type.SetOf(Scalar.DATE, false), Column.Kind.STATIC, false)),
            List.of(new DroppedColumn(new Column(14, "old", Scalar.INT, Column.Kind.REGULAR, false), 99)),
            new TableOptions(
                    new TreeMap<>(Map.of("comment", "é")),
                    new TreeMap<>(Map.of("caching", new TreeMap<>(Map.of("keys", "ALL"))))));

    private static Bytes encode(Schema schema) {
        var out = new Encoder();
        schema.encode(out);
        return out.toBytes();
    }

    @Test
    void everythingInASchemaSurvivesItsStoredForm() {
        Schema schema = Schema.EMPTY
                .with(new Keyspace(
                        "ks",
                        new Replication.ByDatacenter(new TreeMap<>(Map.of("east", 3))),
                        "shop/app",
                        new TreeMap<>(Map.of("t", TABLE)),
                        new TreeMap<>(Map.of("point", POINT)),
                        false,
                        new TableId(99)))
                .with(Keyspace.empty("plain", new Replication.Simple(2)));
        assertThat(Schema.decode(new Decoder(encode(schema)))).isEqualTo(schema);
    }

    @Test
    void columnsComeInTheOrderOfSelectAndIdsAreNeverReused() {
        assertThat(TABLE.columns()).extracting(Column::name).containsExactly("k", "y", "a", "s", "é", "b");
        assertThat(TABLE.nextColumnId()).isEqualTo(15);
    }

    @Test
    void aNewIncarnationKeepsTheUuidThatClientsSaw() {
        assertThat(TABLE.withId(new TableId(1)).uuid()).isEqualTo(TABLE.uuid());
    }

    @Test
    void aNewerFormatIsRefused() {
        assertThatThrownBy(
                        () -> Schema.decode(new Decoder(new Encoder().varint(5).toBytes())))
                .hasMessageContaining("has format 5");
    }
}
