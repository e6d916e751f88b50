package dev.ringfort.server.protocol.message;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.cql.api.ColumnSpec;
import dev.ringfort.cql.api.Result;
import dev.ringfort.cql.api.ResultMetadata;
import dev.ringfort.cql.api.SchemaChange;
import dev.ringfort.server.protocol.frame.BodyWriter;
import dev.ringfort.server.protocol.frame.Version;
import java.util.List;
import java.util.Map;

/** Encodes the body of a RESULT. Safe on any thread. */
public final class Results {
    public static final String CACHE = "cache";
    public static final String HIT = "hit";
    public static final String CACHE_AGE = "cache-age-ms";

    private static final int VOID = 1;
    private static final int ROWS = 2;
    private static final int SET_KEYSPACE = 3;
    private static final int PREPARED = 4;
    private static final int SCHEMA_CHANGE = 5;

    private static final int MORE_PAGES = 0x02;
    private static final int NO_METADATA = 0x04;
    private static final int METADATA_CHANGED = 0x08;
    private static final Descriptions.Description NOT_DESCRIBED =
            new Descriptions.Description(NO_METADATA, Bytes.EMPTY);

    private final Descriptions descriptions = new Descriptions();

    public void encode(Result result, KnownColumns known, Version version, BodyWriter out) {
        switch (result) {
            case Result.Done _ -> out.i32(VOID);
            case Result.Rows rows -> rows(rows, known, version, out.i32(ROWS));
            case Result.WeakRows weak -> encode(weak.rows(), known, version, out);
            case Result.SetKeyspace(String keyspace) -> out.i32(SET_KEYSPACE).string(keyspace);
            case Result.Prepared prepared -> prepared(prepared, version, out.i32(PREPARED));
            case Result.SchemaChanged(SchemaChange change) -> schemaChange(change, out.i32(SCHEMA_CHANGE));
        }
    }

    /** The custom payload that says where the rows of a weak read are from. */
    public static Map<String, String> payloadOf(Result.WeakRows weak) {
        return Map.of(
                Handshake.QUERY_CONSISTENCY,
                weak.consistency().inRequest(),
                CACHE,
                weak.cached() ? HIT : "miss",
                CACHE_AGE,
                Long.toString(weak.age().toMillis()),
                "cache-node",
                weak.node().toString());
    }

    static void schemaChange(SchemaChange change, BodyWriter out) {
        out.string(change.change().name()).string(change.target().name()).string(change.keyspace());
        if (change.name() != null) {
            out.string(change.name());
        }
    }

    private void rows(Result.Rows rows, KnownColumns known, Version version, BodyWriter out) {
        ResultMetadata metadata = rows.metadata();
        boolean skipped = known.suffice(metadata);
        boolean changed = known.outdatedBy(metadata);
        Bytes pagingState = rows.pagingState();
        Descriptions.Description described = skipped ? NOT_DESCRIBED : descriptions.of(metadata.columns(), version);
        out.i32(described.flags() | (changed ? METADATA_CHANGED : 0) | (pagingState != null ? MORE_PAGES : 0));
        out.i32(metadata.columns().size());
        if (pagingState != null) {
            out.bytes(pagingState);
        }
        if (changed) {
            out.shortBytes(metadata.id());
        }
        out.raw(described.columns()).i32(rows.count()).raw(rows.data());
    }

    private void prepared(Result.Prepared prepared, Version version, BodyWriter out) {
        out.shortBytes(prepared.id());
        if (version != Version.V4) {
            out.shortBytes(prepared.result().id());
        }
        Descriptions.Description markers = descriptions.of(prepared.markers(), version);
        out.i32(markers.flags()).i32(prepared.markers().size());
        out.i32(prepared.partitionKeyIndexes().size());
        prepared.partitionKeyIndexes().forEach(out::u16);
        out.raw(markers.columns());

        List<ColumnSpec> returned = prepared.result().columns();
        Descriptions.Description result = returned.isEmpty() ? NOT_DESCRIBED : descriptions.of(returned, version);
        out.i32(result.flags()).i32(returned.size()).raw(result.columns());
    }
}
