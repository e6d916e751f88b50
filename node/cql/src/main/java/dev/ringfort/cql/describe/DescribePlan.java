package dev.ringfort.cql.describe;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.bytes.MalformedException;
import dev.ringfort.core.bytes.Murmur3;
import dev.ringfort.core.schema.Schema;
import dev.ringfort.core.type.Parts;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.api.Limits;
import dev.ringfort.cql.api.Result;
import dev.ringfort.cql.api.ResultMetadata;
import dev.ringfort.cql.plan.Catalog;
import dev.ringfort.cql.plan.Execution;
import dev.ringfort.cql.plan.Plan;
import dev.ringfort.cql.syntax.Describe;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A compiled DESCRIBE of parts of the schema. It describes the schema as it is when it runs.
 *
 * <p>A paging state is a format version, a digest of the rows' names and the number of rows already sent. So pages go on
 * across a change to the schema, unless that would skip or repeat a row.
 */
public final class DescribePlan implements Plan {
    private static final int FORMAT = 1;
    private static final ResultMetadata NAMES = ResultMetadata.of(Columns.text("keyspace_name", "type", "name"));
    private static final ResultMetadata STATEMENTS =
            ResultMetadata.of(Columns.text("keyspace_name", "type", "name", "create_statement"));

    private final Function<Schema, Stream<Element>> find;
    private final boolean namesOnly;

    private DescribePlan(Function<Schema, Stream<Element>> find, boolean namesOnly) {
        this.find = find;
        this.namesOnly = namesOnly;
    }

    /** Compiles it for a session that uses the given keyspace, or none. */
    public static Plan compile(Describe describe, Catalog catalog, @Nullable String keyspace) {
        var system = catalog.system();
        Function<Schema, Elements> in =
                schema -> new Elements(new Catalog(schema, system), keyspace, describe.internals());
        return switch (describe.subject()) {
            case Describe.TheCluster _ ->
                ClusterPlan.of(keyspace == null || system.containsKey(keyspace) ? null : keyspace);
            case Describe.Listing(Describe.Kind kind) -> new DescribePlan(in.andThen(all -> all.listing(kind)), true);
            case Describe.TheSchema(boolean full) -> new DescribePlan(in.andThen(all -> all.schema(full)), false);
            case Describe.OneKeyspace one ->
                new DescribePlan(in.andThen(all -> all.keyspace(one.name(), one.only())), false);
            case Describe.OneTable one -> new DescribePlan(in.andThen(all -> all.table(one.name())), false);
            case Describe.OneIndex one -> new DescribePlan(in.andThen(all -> all.index(one.name())), false);
            case Describe.OneView one -> new DescribePlan(in.andThen(all -> all.view(one.name())), false);
            case Describe.OneType one -> new DescribePlan(in.andThen(all -> all.type(one.name())), false);
            case Describe.BareName one -> new DescribePlan(in.andThen(all -> all.anything(one.name())), false);
        };
    }

    @Override
    public ResultMetadata resultMetadata() {
        return namesOnly ? NAMES : STATEMENTS;
    }

    @Override
    public CompletableFuture<Result> run(Execution execution) {
        List<Element> elements =
                find.apply(execution.context().cluster().metadata().schema()).toList();
        Bytes digest = digest(elements);
        int pageSize = execution.options().pageSize();
        int first = resume(execution.options().pagingState(), digest);
        int next = first;
        var out = new Encoder();
        while (next < elements.size()
                && (pageSize <= 0 || (next - first < pageSize && out.size() < Limits.PAGE_BYTES))) {
            write(elements.get(next++), out);
        }
        Bytes state = next < elements.size()
                ? new Encoder().u8(FORMAT).bytes(digest).varint(next).toBytes()
                : null;
        return completedFuture(new Result.Rows(resultMetadata(), next - first, out.toBytes(), state));
    }

    private void write(Element element, Encoder out) {
        element.identity().forEach(value -> Parts.write(Bytes.utf8(value), out));
        if (!namesOnly) {
            Parts.write(Bytes.utf8(element.statement().get()), out);
        }
        if (out.size() > Limits.ANSWER_BYTES) {
            throw new CqlException.Invalid("The description has more than " + Limits.ANSWER_BYTES
                    + " bytes. Turn paging on, or describe less.");
        }
    }

    private static Bytes digest(List<Element> elements) {
        var names = new Encoder();
        elements.forEach(element -> element.identity().forEach(names::text));
        return new Encoder().i64(Murmur3.hash(names.toBytes())).toBytes();
    }

    private static int resume(@Nullable Bytes state, Bytes digest) {
        if (state == null) {
            return 0;
        }
        try {
            var in = new Decoder(state);
            if (in.u8() != FORMAT) {
                throw new MalformedException("its format is unknown");
            }
            if (!in.bytes().equals(digest)) {
                throw new CqlException.Invalid(
                        "Something was created or dropped since the previous page of this DESCRIBE. Run it again.");
            }
            return in.count();
        } catch (MalformedException foreign) {
            throw new CqlException.Protocol("The paging state does not come from a DESCRIBE: " + foreign.getMessage());
        }
    }
}
