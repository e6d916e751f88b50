package dev.ringfort.cql.engine;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.ringfort.cluster.cache.Oracle;
import dev.ringfort.cluster.cache.WeakAnswer;
import dev.ringfort.cluster.cache.WeakRead;
import dev.ringfort.cluster.metadata.Metadata;
import dev.ringfort.cluster.policy.QueryConsistency;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.port.Loop;
import dev.ringfort.core.schema.Schema;
import dev.ringfort.core.schema.Table;
import dev.ringfort.cql.api.Result;
import dev.ringfort.cql.api.ResultMetadata;
import dev.ringfort.cql.plan.Catalog;
import dev.ringfort.cql.plan.Context;
import dev.ringfort.cql.plan.Execution;
import dev.ringfort.cql.plan.Target;
import dev.ringfort.cql.weak.KeptRows;
import dev.ringfort.cql.weak.Question;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Both ends of a weak SELECT: asking for its rows, and working them out for whichever node asks. Safe on any thread. */
final class WeakSelects implements Oracle {
    private static final int MOST_REMEMBERED = 256;

    /** A longer text is compiled each time. */
    private static final int LONGEST_REMEMBERED = 1024;

    private record Text(String cql, @Nullable String keyspace) {}

    private final Function<Loop, Context> contexts;
    private final SortedMap<String, SortedMap<String, Target>> system;

    /** Statements that were read weakly without being prepared. Parsing one again would cost more than the hit. */
    private final Map<Text, Compiled> remembered = new ConcurrentHashMap<>();

    /** The contexts have no login: permissions are checked where the client is, for hits and misses alike. */
    WeakSelects(Function<Loop, Context> contexts, SortedMap<String, SortedMap<String, Target>> system) {
        this.contexts = contexts;
        this.system = system;
    }

    @Nullable
    Compiled recall(String cql, @Nullable String keyspace, Schema schema) {
        Compiled known = remembered.isEmpty() || cql.length() > LONGEST_REMEMBERED
                ? null
                : remembered.get(new Text(cql, keyspace));
        return known != null && known.fits(schema) ? known : null;
    }

    void remember(Compiled statement, @Nullable String keyspace) {
        var text = new Text(statement.cql(), keyspace);
        if (statement.cql().length() > LONGEST_REMEMBERED || statement.equals(remembered.get(text))) {
            return;
        }
        if (remembered.size() >= MOST_REMEMBERED) {
            remembered.clear();
        }
        remembered.put(text, statement);
    }

    /** For a statement that {@link Compiled#isCacheable}. Under a schema that has changed meanwhile, it runs as a strong one. */
    CompletableFuture<Result> read(
            Compiled statement, Execution execution, QueryConsistency consistency, Duration maxStaleness) {
        Context context = execution.context();
        Table table = statement.soleTable();
        WeakRead read = Question.of(
                        statement.cql(), statement.impliedKeyspace(), execution.values(), execution.options())
                .asRead(consistency, table.keyspace(), maxStaleness);
        return context.cluster()
                .readWeakly(read, context.loop())
                .thenApply(answer -> rowsOf(answer, statement, execution, consistency))
                .exceptionallyCompose(
                        failure -> statement.fits(context.cluster().metadata().schema())
                                ? failedFuture(failure)
                                : completedFuture(Optional.empty()))
                .thenCompose(rows -> rows.map(CompletableFuture::completedFuture)
                        .orElseGet(() -> statement.plan().run(execution)));
    }

    /** Nothing if they are of another version of the table. */
    private static Optional<Result> rowsOf(
            WeakAnswer answer, Compiled statement, Execution execution, QueryConsistency consistency) {
        ResultMetadata columns = statement.plan().resultMetadata();
        KeptRows kept = KeptRows.decode(answer.value());
        if (!kept.table().equals(statement.soleTable().id()) || !kept.columns().equals(columns.id())) {
            return Optional.empty();
        }
        kept.warnings().forEach(execution::warn);
        execution.trace(
                answer.cached() ? "Found the rows in the results cache" : "Read the rows for the results cache");
        var rows = new Result.Rows(columns, kept.count(), kept.data(), kept.pagingState());
        return Optional.of(new Result.WeakRows(
                rows, consistency, answer.cached(), answer.age(), answer.node().value()));
    }

    @Override
    public CompletableFuture<Bytes> answer(Bytes encoded, Metadata metadata, Loop loop) {
        Question question = Question.decode(encoded);
        Compiled known = recall(question.cql(), question.keyspace(), metadata.schema());
        Compiled statement = known != null
                ? known
                : new Compiled(question.cql(), new Catalog(metadata.schema(), system), question.keyspace());
        remember(statement, question.keyspace());
        Set<String> warnings = new LinkedHashSet<>();
        return statement
                .plan()
                .run(Execution.start(
                        contexts.apply(loop),
                        question.options(warnings::add),
                        statement.markers().bind(question.values()),
                        null))
                .thenApply(rows -> KeptRows.of(statement.soleTable().id(), (Result.Rows) rows, warnings)
                        .toBytes());
    }
}
