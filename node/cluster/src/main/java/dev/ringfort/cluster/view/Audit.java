package dev.ringfort.cluster.view;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.ringfort.cluster.coordination.LoopCoordinator;
import dev.ringfort.cluster.coordination.UnknownTableException;
import dev.ringfort.cluster.metadatalog.LocalMetadata;
import dev.ringfort.core.bytes.MalformedException;
import dev.ringfort.core.bytes.Murmur3;
import dev.ringfort.core.data.Cells;
import dev.ringfort.core.data.Direction;
import dev.ringfort.core.port.Clock;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.port.Loop;
import dev.ringfort.core.request.Query;
import dev.ringfort.core.request.Scope;
import dev.ringfort.core.schema.Schema;
import dev.ringfort.core.schema.TableId;
import dev.ringfort.core.schema.View;
import dev.ringfort.core.view.Address;
import dev.ringfort.core.view.LoneRow;
import dev.ringfort.core.view.Projection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Goes through one page of a {@link Stretch}. It reads from every replica that is up. Only the coordinator's loop may touch it. */
final class Audit {
    private static final int ROWS_OF_PAGE = 1024;

    /** Each may be large, and is held until it has been compared. */
    private static final int LOOKUPS_AT_ONCE = 16;

    /** A write reaches the base first. What still differs after this pause is not just on its way. */
    private static final Duration SETTLING = Duration.ofMillis(500);

    /** What the audits of a node have in common. {@code change} is that of the schema. */
    record Means(
            LocalMetadata local,
            Clock clock,
            Findings findings,
            Function<UnaryOperator<Schema>, CompletableFuture<?>> change,
            Function<Loop, CompletableFuture<Boolean>> anySweeps) {}

    /**
     * A row of the view that seemed to be wrong.
     *
     * @param source null for a row whose key no row of the base can have
     * @param wanted a hash of what it should have shown then
     */
    private record Suspect(Address address, @Nullable Address source, long wanted) {}

    private final Means means;
    private final LoopCoordinator coordinator;
    private final Stretch stretch;
    private final List<Suspect> suspects = new ArrayList<>();

    /**
     * Those in which the view had what the base has lost or never had. Even as a tombstone that would hide the base's writes, so they
     * are mended in a new era.
     */
    private final List<Suspect> stuck = new ArrayList<>();

    private Projection projection;
    private boolean mendedAny;

    Audit(Means means, LoopCoordinator coordinator, Stretch stretch) {
        this.means = means;
        this.coordinator = coordinator;
        this.stretch = stretch;
        projection = currentProjection();
    }

    CompletableFuture<Calls.Stepped> run() {
        long now = means.clock().seconds();
        TableId scanned = stretch.task() == Stretch.Task.FIND_GHOSTS
                ? stretch.view()
                : projection.base().id();
        var query = new Query(
                scanned,
                new Scope.Range(stretch.tokens()),
                Query.EVERY_ROW,
                Direction.FORWARD,
                stretch.after(),
                ROWS_OF_PAGE,
                now);
        return coordinator.readThoroughly(query).thenCompose(page -> {
            List<LoneRow> rows = LoneRow.in(page.data().partitions()).stream()
                    .filter(row -> row.cells().isLive(now))
                    .toList();
            CompletableFuture<Void> done = switch (stretch.task()) {
                case BUILD ->
                    write(
                            rows.stream()
                                    .flatMap(row -> Stream.ofNullable(projection.of(row)))
                                    .toList(),
                            now);
                case FIND_MISSING -> compare(rows, row -> lookInView(row, now));
                case FIND_GHOSTS -> compare(rows, row -> lookInBase(row, now));
            };
            return done.thenApply(_ -> new Calls.Stepped(page.end(), mendedAny));
        });
    }

    private CompletableFuture<Void> compare(List<LoneRow> rows, Function<LoneRow, CompletableFuture<Void>> look) {
        means.findings().noteCompared(rows.size());
        return each(rows, look).thenCompose(_ -> suspects.isEmpty() ? Futures.done() : examineSuspects());
    }

    /** A sweep puts a view ahead of its base. While data moves, a write may for a moment be only where reads do not go. */
    private CompletableFuture<Void> examineSuspects() {
        return Futures.after(SETTLING, coordinator.loop())
                .thenCompose(_ -> means.anySweeps().apply(coordinator.loop()))
                .thenCompose(sweeping -> {
                    if (sweeping || means.local().placement().metadata().move() != null) {
                        throw new IllegalStateException("a sweep or a move is under way");
                    }
                    return each(suspects, this::examine);
                })
                .thenCompose(_ -> stuck.isEmpty() ? Futures.done() : beginEra());
    }

    private CompletableFuture<Void> lookInView(LoneRow row, long now) {
        LoneRow wanted = projection.of(row);
        return wanted == null || !wanted.cells().isLive(now)
                ? Futures.done()
                : read(stretch.view(), wanted.address(), now)
                        .thenAccept(actual -> suspectIfDifferent(actual, wanted, row.address(), now));
    }

    private CompletableFuture<Void> lookInBase(LoneRow actual, long now) {
        Address source = sourceOf(actual);
        return readBase(source, now).thenAccept(row -> {
            LoneRow wanted = wantedAt(actual.address(), row);
            if (!wanted.cells().isLive(now)) {
                suspectIfDifferent(actual, wanted, source, now);
            }
        });
    }

    private void suspectIfDifferent(LoneRow actual, LoneRow wanted, @Nullable Address source, long now) {
        Cells shown = wanted.shown(now);
        if (!shown.equals(actual.shown(now))) {
            suspects.add(new Suspect(actual.address(), source, Murmur3.hash(shown.bytes())));
        }
    }

    /** The base is read last, so it is no older than the view. */
    private CompletableFuture<Void> examine(Suspect suspect) {
        long now = means.clock().seconds();
        return read(stretch.view(), suspect.address(), now).thenCompose(actual -> {
            // Partition keys such as 1.0 and 1.00 differ, but have one place in a view. The row that is there stays.
            Address source = actual.cells().isLive(now) ? sourceOf(actual) : suspect.source();
            return readBase(source, now).thenCompose(row -> mend(suspect, actual, row, now));
        });
    }

    private CompletableFuture<Void> mend(Suspect suspect, LoneRow actual, Optional<LoneRow> source, long now) {
        LoneRow wanted = wantedAt(actual.address(), source);
        Cells has = actual.shown(now);
        Cells should = wanted.shown(now);
        if (has.equals(should)) {
            return Futures.done();
        }
        if (!should.isEmpty() && !actual.mergedWith(wanted).shown(now).equals(should)) {
            stuck.add(suspect);
            return Futures.done();
        }
        if (should.isEmpty()
                && source.filter(row -> row.cells().newest() >= actual.lastWritten())
                        .isEmpty()) {
            stuck.add(suspect);
        }
        // A row that has changed since the first look is being written, and may well have been right.
        if (Murmur3.hash(should.bytes()) == suspect.wanted()) {
            mendedAny = true;
            means.findings()
                    .note(
                            should.isEmpty()
                                    ? Findings.Kind.GHOST
                                    : has.isEmpty() ? Findings.Kind.MISSING : Findings.Kind.WRONG);
        }
        return write(List.of(should.isEmpty() ? actual.ended(now) : wanted), now);
    }

    private CompletableFuture<Void> beginEra() {
        View seen = requireNonNull(projection.view().view());
        List<Suspect> again = List.copyOf(stuck);
        return means.change()
                .apply(schema -> schema.changing(
                        stretch.view(),
                        table -> seen.equals(table.view()) ? table.withView(seen.inEra(seen.era() + 1)) : table))
                .thenComposeAsync(
                        _ -> {
                            projection = currentProjection();
                            return each(again, this::examine);
                        },
                        coordinator.loop());
    }

    private LoneRow wantedAt(Address address, Optional<LoneRow> source) {
        return source.map(projection::of)
                .filter(wanted -> wanted.address().equals(address))
                .orElseGet(() -> new LoneRow(address, Cells.NONE));
    }

    private CompletableFuture<Optional<LoneRow>> readBase(@Nullable Address source, long now) {
        return source == null
                ? completedFuture(Optional.empty())
                : read(projection.base().id(), source, now).thenApply(Optional::of);
    }

    private @Nullable Address sourceOf(LoneRow actual) {
        try {
            return projection.sourceOf(actual);
        } catch (MalformedException foreign) {
            return null;
        }
    }

    private CompletableFuture<LoneRow> read(TableId table, Address address, long now) {
        return coordinator
                .readThoroughly(address.query(table, now))
                .thenApply(page -> LoneRow.at(address, page.data()));
    }

    private CompletableFuture<Void> write(List<LoneRow> rows, long madeAt) {
        return coordinator.writeThoroughly(
                rows.stream()
                        .flatMap(row -> row.mutations(stretch.view()).stream())
                        .toList(),
                madeAt);
    }

    private <T> CompletableFuture<Void> each(List<T> items, Function<T, CompletableFuture<Void>> work) {
        return Futures.inGroups(coordinator.loop(), items, LOOKUPS_AT_ONCE, work);
    }

    private Projection currentProjection() {
        return means.local().placement().views().stream()
                .filter(each -> each.view().id().equals(stretch.view()))
                .findAny()
                .orElseThrow(() -> new UnknownTableException(stretch.view()));
    }
}
