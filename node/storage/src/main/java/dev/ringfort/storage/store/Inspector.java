package dev.ringfort.storage.store;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.ringfort.core.data.TokenSet;
import dev.ringfort.core.port.Clock;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.port.Loop;
import dev.ringfort.storage.compaction.Piece;
import dev.ringfort.storage.sstable.Damage;
import dev.ringfort.storage.sstable.SsTable;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads files through, on a worker of its own, and turns the damage in them into losses. It does so when a read has
 * failed, when it is asked to, and for one file after another all the time, so that damage to data which nobody reads is
 * healed before a second replica has any. Safe on any thread.
 */
final class Inspector {
    private static final Logger LOG = LoggerFactory.getLogger(Inspector.class);
    private static final Duration ROUND = Duration.ofDays(7);
    private static final Duration SHORTEST_PAUSE = Duration.ofMinutes(1);
    private static final Duration LONGEST_PAUSE = Duration.ofHours(1);

    private record Subject(StoredTable table, SsTable file) {}

    private final Catalog catalog;
    private final Loop worker;

    private final BiConsumer<StoredTable, SsTable> replace;
    private final Set<SsTable> suspects = ConcurrentHashMap.newKeySet();
    private volatile boolean stopped;

    /** The worker's own. It starts anywhere, so that restarts do not keep it to the same files. */
    private long turn;

    /** @param replace is told of a damaged file of which all that counts can still be read */
    Inspector(Catalog catalog, Loop worker, Clock clock, BiConsumer<StoredTable, SsTable> replace) {
        this.catalog = catalog;
        this.worker = worker;

        this.replace = replace;
        turn = clock.seconds();
    }

    /** For the thread that opens the store. Files that could not be opened have their losses on return. */
    void start() {
        subjects(catalog.tables()).filter(subject -> subject.file().isDamaged()).forEach(this::inspect);
        worker.schedule(SHORTEST_PAUSE, this::patrol);
    }

    void suspect(StoredTable table, SsTable file) {
        if (suspects.add(file)) {
            worker.execute(() -> {
                inspect(new Subject(table, file));
                suspects.remove(file);
            });
        }
    }

    /** Gives all that was found, and the losses that the tables already had. */
    CompletableFuture<List<Loss>> verify(List<StoredTable> tables) {
        Map<List<Object>, Loss> found = new LinkedHashMap<>();
        Consumer<Loss> note = loss -> found.put(List.of(loss.table(), loss.origin()), loss);
        tables.forEach(table -> table.sources().losses().forEach(note));
        CompletableFuture<Void> done = Futures.done();
        for (Subject subject : subjects(tables).toList()) {
            // A task for each, so that a file which has failed a read need not wait for them all.
            done = done.thenRunAsync(() -> inspect(subject).ifPresent(note), worker);
        }
        return done.thenApply(_ -> List.copyOf(found.values()));
    }

    /** Completes once the worker has let go of all files. */
    CompletableFuture<Void> stop() {
        stopped = true;
        return CompletableFuture.runAsync(() -> {}, worker);
    }

    private void patrol() {
        List<Subject> all = subjects(catalog.tables()).toList();
        if (!all.isEmpty()) {
            inspect(all.get(Math.floorMod(turn++, all.size())));
        }
        long pause = ROUND.toSeconds() / (all.size() + 1);
        if (!stopped) {
            worker.schedule(
                    Duration.ofSeconds(Math.clamp(pause, SHORTEST_PAUSE.toSeconds(), LONGEST_PAUSE.toSeconds())),
                    this::patrol);
        }
    }

    @CanIgnoreReturnValue
    private Optional<Loss> inspect(Subject subject) {
        SsTable file = subject.file();
        if (!file.references().tryAcquire()) {
            return Optional.empty();
        }
        try {
            return file.inspect(this::checkpoint).map(damage -> record(subject.table(), file, damage));
        } catch (CancellationException _) {
            return Optional.empty();
        } finally {
            file.references().release();
        }
    }

    private Loss record(StoredTable table, SsTable file, Damage damage) {
        Sources sources = table.sources();
        var counting = new TokenSet(sources.pieces()
                .filter(piece -> piece.file().equals(file))
                .map(Piece::tokens)
                .toList());
        TokenSet lost = damage.tokens().within(counting);
        TokenSet known = sources.lossOf(file.number()).map(Loss::tokens).orElse(TokenSet.NONE);
        if (lost.isEmpty() && known.isEmpty()) {
            LOG.error("Found damage that costs no data, and will write the file again: {}", damage.cause());
            replace.accept(table, file);
            return catalog.newLoss(table.id(), file.number(), TokenSet.of(file.tokens()), damage.cause());
        }
        Loss loss = catalog.newLoss(table.id(), file.number(), lost, damage.cause());
        if (!lost.minus(known).isEmpty()) {
            LOG.error("Table {} has lost data in the tokens {}: {}", table.id(), lost.ranges(), damage.cause());
            table.change(before -> before.losing(loss));
        }
        return loss;
    }

    private void checkpoint() {
        if (stopped) {
            throw new CancellationException();
        }
    }

    private static Stream<Subject> subjects(Collection<StoredTable> tables) {
        return tables.stream().flatMap(table -> table.sources().files().map(file -> new Subject(table, file)));
    }
}
