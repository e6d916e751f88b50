package dev.ringfort.server.admin;

import static java.net.HttpURLConnection.HTTP_BAD_REQUEST;

import dev.ringfort.admin.AdminApi;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.data.PartitionKey;
import dev.ringfort.core.data.Token;
import dev.ringfort.core.schema.Column;
import dev.ringfort.core.schema.Keyspace;
import dev.ringfort.core.schema.Schema;
import dev.ringfort.core.schema.Table;
import dev.ringfort.core.type.Scalar;
import dev.ringfort.cql.layout.Layout;
import dev.ringfort.cql.literal.Literals;
import dev.ringfort.server.http.Refusal;
import dev.ringfort.server.http.Request;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A partition key that a person has typed, and the table that it is for. */
record TypedKey(Keyspace keyspace, Table table, Token token) {
    /** From the request's parameters. Throws a {@link Refusal} that says what is wrong with them. */
    static TypedKey of(Request request, Schema schema) {
        Keyspace keyspace = ManagedKeyspaces.find(schema, parameter(request, AdminApi.KEYSPACE));
        Table table = ManagedKeyspaces.table(keyspace, parameter(request, AdminApi.TABLE));
        return new TypedKey(
                keyspace,
                table,
                PartitionKey.of(key(table, parameter(request, AdminApi.KEY))).token());
    }

    /** As nodetool takes it: the parts of a composite key between colons, with a backslash before a colon that is text. */
    private static Bytes key(Table table, String text) {
        List<Column> columns = table.partitionKey();
        List<String> parts = columns.size() == 1
                ? List.of(text)
                : Stream.of(text.split("(?<!\\\\):", -1))
                        .map(part -> part.replace("\\:", ":"))
                        .toList();
        if (parts.size() != columns.size()) {
            throw new Refusal(
                    HTTP_BAD_REQUEST, "the key needs " + Layout.names(columns) + ", with colons between them");
        }
        return Layout.routingKey(IntStream.range(0, parts.size())
                .mapToObj(i -> value(columns.get(i), parts.get(i)))
                .toList());
    }

    private static Bytes value(Column column, String text) {
        if (!(column.type() instanceof Scalar scalar)) {
            throw new Refusal(HTTP_BAD_REQUEST, "a key of type " + column.type().cql() + " cannot be given as text");
        }
        return Optional.ofNullable(Literals.parse(scalar, text))
                .orElseThrow(() -> new Refusal(
                        HTTP_BAD_REQUEST,
                        "'%s' is not a valid %s for %s".formatted(text, scalar.cql(), column.name())));
    }

    private static String parameter(Request request, String name) {
        return request.parameter(name)
                .orElseThrow(() -> new Refusal(HTTP_BAD_REQUEST, "the parameter " + name + " is missing"));
    }
}
